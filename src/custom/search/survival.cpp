#include "custom/search/survival.hpp"

#include <numeric>

namespace Atoll::custom {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

// For each pair, the squared distance that the second point must move to dominate or equal the first. This is
// the shift-based density of Li, Yang and Liu.
class Shifts {
 public:
  // Each objective is scaled by its range over the points.
  explicit Shifts(const std::vector<std::span<const double>>& points)
      : size_(points.size()), squares_(size_ * size_) {
    std::vector<float> scaled(size_);
    for (std::size_t objective = 0; objective < points[0].size(); ++objective) {
      const auto value_of = [&](std::span<const double> point) { return point[objective]; };
      const auto [lowest, highest] = std::ranges::minmax_element(points, {}, value_of);
      extremes_.push_back(static_cast<int>(lowest - points.begin()));
      const double range = value_of(*highest) / 2 - value_of(*lowest) / 2;
      if (range == 0) continue;
      for (std::size_t point = 0; point < size_; ++point)
        scaled[point] = static_cast<float>((value_of(points[point]) / 2 - value_of(*lowest) / 2) / range);
      add_objective(scaled);
    }
    for (std::size_t point = 0; point < size_; ++point) squares_[point * size_ + point] = kFar;
  }

  const std::vector<int>& extremes() const { return extremes_; }
  float between(int point, int rival) const { return squares_[point * size_ + rival]; }

  float to_nearest(int point) const {
    const float* const row = &squares_[point * size_];
    float least = kFar;
#pragma omp simd reduction(min : least)
    for (std::size_t rival = 0; rival < size_; ++rival) least = row[rival] < least ? row[rival] : least;
    return least;
  }

  void remove(int rival) {
    for (std::size_t point = 0; point < size_; ++point) squares_[point * size_ + rival] = kFar;
  }

 private:
  void add_objective(const std::vector<float>& scaled) {
    for (std::size_t point = 0; point < size_; ++point) {
      float* const row = &squares_[point * size_];
      const float own = scaled[point];
#pragma omp simd
      for (std::size_t rival = 0; rival < size_; ++rival) {
        const float gap = scaled[rival] - own;
        const float behind = (gap + std::abs(gap)) / 2;
        row[rival] += behind * behind;
      }
    }
  }

  std::size_t size_;
  std::vector<float> squares_;
  std::vector<int> extremes_;
};

// How many points dominate or equal each. It compares ranks, which are exact and of which a register holds
// many.
std::vector<int> count_dominators(const std::vector<std::span<const double>>& points) {
  const std::size_t size = points.size();
  std::vector<std::uint8_t> is_no_worse(size * size, 1);
  std::vector<std::pair<double, std::size_t>> sorted(size);
  std::vector<std::int16_t> ranks(size);
  for (std::size_t objective = 0; objective < points[0].size(); ++objective) {
    for (std::size_t point = 0; point < size; ++point) sorted[point] = {points[point][objective], point};
    std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.first; });
    std::int16_t rank = 0;
    for (std::size_t place = 0; place < size; ++place)
      ranks[sorted[place].second] =
          place > 0 && sorted[place].first > sorted[place - 1].first ? ++rank : rank;
    for (std::size_t point = 0; point < size; ++point) {
      std::uint8_t* const row = &is_no_worse[point * size];
      const std::int16_t* const rivals = ranks.data();
      const std::int16_t own = ranks[point];
#pragma omp simd
      for (std::size_t rival = 0; rival < size; ++rival) row[rival] &= rivals[rival] <= own;
    }
  }
  std::vector<int> counts(size);
  for (std::size_t point = 0; point < size; ++point) {
    const std::span row = std::span(is_no_worse).subspan(point * size, size);
    counts[point] = std::reduce(row.begin(), row.end(), 0);
  }
  return counts;
}

// Returns the indices of the points that stay.
std::vector<int> thin_out(const std::vector<std::span<const double>>& points, int count) {
  Shifts shifts(points);
  std::vector<int> kept(points.size());
  std::iota(kept.begin(), kept.end(), 0);
  const auto room_of = [&](int point) {
    return std::ranges::count(shifts.extremes(), point) > 0 ? kFar : shifts.to_nearest(point);
  };
  std::vector<float> room(points.size());
  std::ranges::transform(kept, room.begin(), room_of);
  while (std::ssize(kept) > count) {
    const int crowded = *std::ranges::min_element(kept, {}, [&](int point) { return room[point]; });
    std::erase(kept, crowded);
    std::vector<int> relieved;
    std::ranges::copy_if(kept, std::back_inserter(relieved),
                         [&](int point) { return shifts.between(point, crowded) == room[point]; });
    shifts.remove(crowded);
    for (const int point : relieved) room[point] = room_of(point);
  }
  std::ranges::stable_sort(kept, std::greater(), [&](int point) { return room[point]; });
  return kept;
}

}  // namespace

std::vector<int> survivors(const std::vector<std::span<const double>>& points, int count) {
  const std::vector<int> dominators = count_dominators(points);
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int point) { return dominators[point]; });
  // A point counts itself.
  const auto undominated = std::ranges::count(dominators, 1);
  order.resize(std::clamp<std::size_t>(count, undominated, order.size()));
  if (std::ssize(order) <= count) return order;

  std::vector<std::span<const double>> front(order.size());
  std::ranges::transform(order, front.begin(), [&](int point) { return points[point]; });
  std::vector<int> kept = thin_out(front, count);
  for (int& point : kept) point = order[point];
  return kept;
}

}  // namespace Atoll::custom
