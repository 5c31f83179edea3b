#include "vrp/rich/leg_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "cluster/blocks.hpp"
#include "support/errors.hpp"
#include "vrp/rich/timetable.hpp"
#include "vrp/scales.hpp"

namespace Atoll::vrp::rich {
namespace {

constexpr std::size_t kMaxLegs = std::size_t{1} << 30;

class Tabulator {
 public:
  Tabulator(const std::vector<int>& places, std::size_t most_tables, int threads, std::vector<int>& legs)
      : places_(places),
        side_(places.size() + 1),
        threads_(useful_threads(threads, static_cast<std::int64_t>(side_ * side_) / kLegsPerItem)),
        legs_(legs) {
    if (most_tables * side_ * side_ > kMaxLegs) {
      throw InputError(
          fmt::format("{} places with up to {} tables of legs would take over {} GB; plan the day in parts",
                      places.size(), most_tables, kMaxLegs * sizeof(int) >> 30));
    }
    legs.reserve(most_tables * side_ * side_);
  }

  // Returns where the table starts. leg(from, to) takes the day's places.
  template <class Leg>
  std::size_t add(double scale, const Leg& leg) {
    return add_rows([&](std::size_t from, int* row) {
      for (std::size_t to = 0; to < places_.size(); ++to)
        row[to] = std::min(units_used(leg(places_[from], places_[to]) * scale), kNever);
    });
  }

  std::size_t add_transpose(std::size_t table) {
    return add_rows([&](std::size_t to, int* row) {
      for (std::size_t from = 0; from < places_.size(); ++from) row[from] = legs_[table + from * side_ + to];
    });
  }

  // Sums over the places of the leg to the nearest other, in the table and as it truly is.
  std::array<double, 2> nearest_legs(std::size_t table, const Ruler& ruler, double scale) const {
    std::array<double, 2> sums{};
    for (std::size_t from = 0; from < places_.size(); ++from) {
      const std::span row(&legs_[table + from * side_], places_.size());
      const auto nearest =
          std::ranges::min_element(row, {}, [](int leg) { return static_cast<unsigned>(leg - 1); });
      if (*nearest == 0 || *nearest == kNever) continue;
      sums[0] += *nearest;
      sums[1] += ruler(places_[from], places_[nearest - row.begin()]) * scale;
    }
    return sums;
  }

 private:
  static constexpr std::int64_t kLegsPerItem = 8;

  template <class FillRow>
  std::size_t add_rows(const FillRow& fill_row) {
    const std::size_t size = side_ * side_;
    const std::size_t table = legs_.size();
    legs_.resize(table + size);
    parallel_for(threads_, std::ssize(places_),
                 [&](std::int64_t row, int /*thread*/) { fill_row(row, &legs_[table + row * side_]); });
    for (std::size_t earlier = 0; earlier < table; earlier += size) {
      if (!std::equal(&legs_[table], &legs_[table] + size, &legs_[earlier])) continue;
      legs_.resize(table);
      return earlier;
    }
    return table;
  }

  const std::vector<int>& places_;
  std::size_t side_;
  int threads_;
  std::vector<int>& legs_;
};

}  // namespace

LegTables tabulate_legs(const Day& day, const std::vector<int>& places, const Units& units,
                        const Model& model, const DataChecks& checks, int threads) {
  LegTables tables;
  const std::size_t tables_each = 2 + int{model.has_distances} + int{model.has_tolls};
  Tabulator tabulator(places, tables_each * day.profiles.size(), threads, tables.legs);
  const std::array scales{units.time, units.distance, units.toll};
  const auto guide = static_cast<std::size_t>(model.guide);
  for (const Day::Profile& profile : day.profiles) {
    // A measure that a profile lacks costs its vehicles nothing, so any will do.
    const std::array rulers{Ruler(profile.travel_times),
                            Ruler(profile.distances.value_or(profile.travel_times)),
                            Ruler(profile.tolls.value_or(profile.travel_times))};
    const auto may_lack_roads = [](const std::optional<Day::Legs>& legs) {
      return legs && legs->places->norm == geo::Norm::kMatrix;
    };
    const bool is_doubtful = may_lack_roads(profile.distances) || may_lack_roads(profile.tolls);
    const std::size_t travel = tabulator.add(units.time, [&](int from, int to) {
      return is_doubtful && rulers[1](from, to) + rulers[2](from, to) == kUnlimited ? kUnlimited
                                                                                    : rulers[0](from, to);
    });
    const std::array starts{travel, model.has_distances ? tabulator.add(units.distance, rulers[1]) : travel,
                            model.has_tolls ? tabulator.add(units.toll, rulers[2]) : travel};
    tables.profiles.push_back(
        {starts[0], starts[1], starts[2], starts.at(guide), tabulator.add_transpose(starts.at(guide))});

    for (const std::size_t measure : {std::size_t{0}, guide}) {
      const auto [held, exact] =
          tabulator.nearest_legs(starts.at(measure), rulers.at(measure), scales.at(measure));
      if (measure == guide)
        tables.usual_guide = std::max(tables.usual_guide, held / static_cast<double>(places.size()));
      if (held <= (1 + kMaxBlur) * exact || (measure != guide && !model.is_timed)) continue;
      checks.refuse(
          "wide-range", "",
          fmt::format("the longest legs or times leave the search steps of {:g}, which cannot tell the short "
                      "legs apart; shorten those that are too long to use, or give the vehicles shifts",
                      1 / scales.at(measure)));
    }
  }
  return tables;
}

}  // namespace Atoll::vrp::rich
