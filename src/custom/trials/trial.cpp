#include "custom/trials/trial.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace Atoll::custom {

namespace {

bool has_finite_values(const Trial& trial) {
  return std::ranges::all_of(trial.values, [](double value) { return std::isfinite(value); });
}

}  // namespace

Solution encode(const Trial& trial) {
  return {trial.index, ByteWriter()
                           .put_array(trial.point)
                           .put_array(trial.values)
                           .put_array(trial.failure)
                           .put(trial.seconds)
                           .take()};
}

Trial decode(const Solution& solution) {
  ByteReader reader(solution.content);
  return {solution.index, reader.get_array<double>(), reader.get_array<double>(), reader.get_string(),
          reader.get<double>()};
}

std::optional<int> count_constraints(std::span<const Trial> trials, int objectives) {
  std::map<int, int> trials_by_count;
  for (const Trial& trial : trials) {
    if (const int count = static_cast<int>(trial.values.size()) - objectives;
        count >= 0 && has_finite_values(trial))
      ++trials_by_count[count];
  }
  if (trials_by_count.empty()) return std::nullopt;
  return std::ranges::max_element(trials_by_count, {}, [](const auto& entry) { return entry.second; })->first;
}

void judge(Trial& trial, int objectives, std::optional<int> constraints) {
  if (!trial.failure.empty()) return trial.values.clear();
  if (!has_finite_values(trial)) {
    trial.failure = fmt::format("it gave {}", fmt::join(trial.values, " "));
  } else if (!constraints || std::ssize(trial.values) != objectives + *constraints) {
    trial.failure = fmt::format("it gave {} number(s), for {} objective(s) and {} constraint(s)",
                                trial.values.size(), objectives, constraints.value_or(0));
  }
  if (!trial.failure.empty()) trial.values.clear();
}

}  // namespace Atoll::custom
