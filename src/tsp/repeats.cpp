#include "tsp/repeats.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <utility>

#include "cluster/blocks.hpp"
#include "support/hash.hpp"
#include "support/huge_pages.hpp"

namespace Atoll::tsp {
namespace {

// The test for shortcuts may look at this many triangles for each entry of the matrix, which takes about as
// long as parsing the entry, and at half a second's worth in any case.
constexpr double kTrianglesPerEntry = 256;
constexpr double kMinTriangles = 1e9;
// A sum of two real distances may fall short of an equal third by their rounding errors.
constexpr double kShortcutRatio = 1 - 0x1p-50;

// The addition turns -0 into 0.
std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value + 0.0); }

// All missing roads are alike.
double road(const Instance& instance, std::size_t from, std::size_t to) {
  return std::min(instance.matrix[from * instance.size + to], kNoRoad);
}

class PointIdentity {
 public:
  explicit PointIdentity(const Instance& instance) : points_(instance.points), heights_(instance.heights) {}

  static bool may_repeat(int /*city*/) { return true; }

  std::uint64_t hash(int city) const {
    return Hash().add(bits_of(points_[city].x)).add(bits_of(points_[city].y)).add(bits_of(z(city))).value();
  }

  bool equal(int one, int other) const {
    return points_[one].x == points_[other].x && points_[one].y == points_[other].y && z(one) == z(other);
  }

 private:
  double z(int city) const { return heights_.empty() ? 0 : heights_[city]; }

  const std::vector<Point>& points_;
  const std::vector<double>& heights_;
};

class MatrixIdentity {
 public:
  explicit MatrixIdentity(const Instance& instance) : instance_(instance) {}

  // Spares most cities the slow walk down their column.
  bool may_repeat(int city) const {
    const double* const row = &instance_.matrix[std::size_t(city) * instance_.size];
    return row[city] == 0 && std::count(row, row + instance_.size, 0.0) > 1;
  }

  std::uint64_t hash(int city) const {
    Hash hash;
    for (int other = 0; other < instance_.size; ++other)
      hash.add(bits_of(road(instance_, city, other))).add(bits_of(road(instance_, other, city)));
    return hash.value();
  }

  bool equal(int one, int other) const {
    for (int third = 0; third < instance_.size; ++third) {
      if (road(instance_, one, third) != road(instance_, other, third) ||
          road(instance_, third, one) != road(instance_, third, other))
        return false;
    }
    return true;
  }

 private:
  const Instance& instance_;
};

std::vector<bool> has_fixed_edge(const TourSpec& spec) {
  std::vector<bool> fixed(spec.instance().size + 1);  // with the dummy city
  for (const auto& [from, to] : spec.fixed_edges()) fixed[from] = fixed[to] = true;
  return fixed;
}

// All threads insert into one hash table, with linear probing. The first city to claim a slot represents its
// place.
template <class Identity>
IdenticalCities group_cities(const TourSpec& spec, const Identity& identity, int threads) {
  const int cities = spec.instance().size;
  const std::vector<bool> fixed = has_fixed_edge(spec);
  std::vector<int> slots = vector_in_huge_pages<int>(2 * std::size_t(cities), kNoCity);
  const auto insert = [&](int city) {
    constexpr int kHalfWord = 32;
    std::size_t slot = (identity.hash(city) >> kHalfWord) * slots.size() >> kHalfWord;
    for (;; slot = slot + 1 == slots.size() ? 0 : slot + 1) {
      int occupant = kNoCity;
      if (std::atomic_ref(slots[slot]).compare_exchange_strong(occupant, city)) return city;
      if (identity.equal(city, occupant)) return occupant;
    }
  };

  std::vector<int> representative = vector_in_huge_pages<int>(cities);
  std::atomic<int> places = 0;
  for_each_block(threads, cities, [&](Range range) {
    int found = 0;
    for (int city = range.begin; city < range.end; ++city) {
      representative[city] = !fixed[city] && identity.may_repeat(city) ? insert(city) : city;
      found += int{representative[city] == city};
    }
    places += found;
  });
  return {std::move(representative), places};
}

template <class T>
std::vector<T> gather(const std::vector<T>& items, const std::vector<int>& indices) {
  std::vector<T> gathered(items.empty() ? 0 : indices.size());
  for (std::size_t i = 0; i < gathered.size(); ++i) gathered[i] = items[indices[i]];
  return gathered;
}

// Whether the way from this city to some other is shorter through one of `vias`.
bool has_shortcut_from(const Instance& instance, int from, const std::vector<int>& vias) {
  const std::size_t size = instance.size;
  const double* const direct = &instance.matrix[from * size];
  return std::ranges::any_of(vias, [&](int via) {
    const double* const onward = &instance.matrix[via * size];
    const double first_leg = direct[via];
    std::uint64_t signs = 0;  // without a branch, so that the loop vectorises
    for (std::size_t to = 0; to < size; ++to)
      signs |= std::bit_cast<std::uint64_t>(first_leg + onward[to] - kShortcutRatio * direct[to]);
    return std::bit_cast<std::int64_t>(signs) < 0;
  });
}

}  // namespace

IdenticalCities find_identical_cities(const TourSpec& spec, int threads) {
  const Instance& instance = spec.instance();
  return instance.norm == Norm::kMatrix ? group_cities(spec, MatrixIdentity(instance), threads)
                                        : group_cities(spec, PointIdentity(instance), threads);
}

Repeats::Repeats(const TourSpec& spec, const IdenticalCities& identical)
    : spec_(spec), instance_(merge(identical)), merged_(merged_spec()) {}

Instance Repeats::merge(const IdenticalCities& identical) {
  const Instance& whole = spec_.instance();
  place_of_.assign(whole.size, kNoCity);
  next_city_.assign(whole.size, kNoCity);
  first_city_.assign(identical.places, kNoCity);
  for (int city = 0, places = 0; city < whole.size; ++city) {
    int& place = place_of_[identical.representative[city]];
    if (place == kNoCity) place = places++;
    place_of_[city] = place;
  }
  for (int city = whole.size - 1; city >= 0; --city)
    next_city_[city] = std::exchange(first_city_[place_of_[city]], city);

  Instance merged;
  merged.name = whole.name;
  merged.size = identical.places;
  merged.norm = whole.norm;
  merged.rounding = whole.rounding;
  merged.rounded = whole.rounded;
  merged.radius = whole.radius;
  merged.points = gather(whole.points, first_city_);
  merged.shown = gather(whole.shown, first_city_);
  merged.heights = gather(whole.heights, first_city_);
  for (const auto& [from, to] : whole.fixed_edges)
    merged.fixed_edges.emplace_back(place_of_[from], place_of_[to]);
  if (whole.norm != Norm::kMatrix) return merged;
  merged.matrix.reserve(first_city_.size() * first_city_.size());
  for (const int from : first_city_) {
    for (const int to : first_city_) merged.matrix.push_back(from == to ? 0 : road(whole, from, to) + 0.0);
  }
  return merged;
}

// A closed route's start only rotates its tours, which expand() does.
TourSpec Repeats::merged_spec() const {
  int start = kNoCity;
  int end = kNoCity;
  for (const auto& [from, to] : spec_.fixed_edges()) {
    if (from == spec_.dummy_city()) start = place_of_[to];
    if (to == spec_.dummy_city()) end = place_of_[from];
  }
  return TourSpec(instance_, spec_.open(), start, end);
}

Tour Repeats::expand(const Tour& places) const {
  Tour cities;
  cities.reserve(place_of_.size() + 1);  // canonical() adds the dummy city for a moment
  for (const int place : places) {
    for (int city = first_city_[place]; city != kNoCity; city = next_city_[city]) cities.push_back(city);
  }
  return spec_.canonical(std::move(cities));
}

double Repeats::added_length() const {
  if (!instance_.rounded || instance_.rounding != Rounding::kDownPlusOne) return 0;
  // A round trip of one place has no leg, and that of its cities has one for each.
  const bool has_closing_leg = instance_.size == 1 && !spec_.open();
  return spec_.instance().size - instance_.size + int{has_closing_leg};
}

Tour Repeats::contract(const Tour& cities) const {
  Tour places;
  for (const int city : cities) {
    if (first_city_[place_of_[city]] == city) places.push_back(place_of_[city]);
  }
  return places;
}

bool Repeats::keeps_optimum(int threads) const {
  if (instance_.norm != Norm::kMatrix) return is_always_metric(instance_);
  std::vector<int> repeated;
  for (int place = 0; place < instance_.size; ++place) {
    if (next_city_[first_city_[place]] != kNoCity) repeated.push_back(place);
  }
  const double triangles = static_cast<double>(repeated.size() * instance_.matrix.size());
  const double entries = static_cast<double>(spec_.instance().matrix.size());
  if (triangles > std::max(kMinTriangles, kTrianglesPerEntry * entries)) return false;

  std::atomic<bool> has_shortcut = false;
  parallel_for(threads, instance_.size, [&](std::int64_t from, int /*thread*/) {
    if (!has_shortcut && has_shortcut_from(instance_, static_cast<int>(from), repeated)) has_shortcut = true;
  });
  return !has_shortcut;
}

bool is_always_metric(const Instance& instance) {
  return instance.norm != Norm::kMatrix && (!instance.rounded || instance.rounding == Rounding::kUp);
}

}  // namespace Atoll::tsp
