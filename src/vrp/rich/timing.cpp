#include "vrp/rich/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "vrp/scales.hpp"

namespace Atoll::vrp::rich {
namespace {

// Infinite if all have closed.
double first_time_in(const std::vector<Day::Window>& windows, double time) {
  for (const Day::Window& window : windows) {
    if (!exceeds(time, window.closes)) return std::max(time, window.opens);
  }
  return windows.empty() ? time : kUnlimited;
}

// The earliest times of a route from a given departure, for each step and each number of breaks taken before
// it.
class Timing {
 public:
  Timing(const Day& day, const Day::Vehicle& vehicle, const std::vector<Step>& steps)
      : day_(day),
        vehicle_(vehicle),
        steps_(steps),
        breaks_(vehicle.breaks.size()),
        ready_(steps.size(), -kUnlimited) {
    for (std::size_t at = 1, head = 0; at + 1 < steps.size(); ++at) {
      const Day::Stop& stop = day.stops[steps[at].index];
      if (stop.kind == Day::Kind::kReload) head = at;
      ready_[head] = std::max(ready_[head], stop.release);
    }
  }

  double first_departure() const { return std::max(vehicle_.shift.opens, ready_.front()); }

  // Returns when the route ends, which is never if a window is missed.
  double run_from(double departure) {
    arrivals_.assign(steps_.size(), std::vector<Arrival>(breaks_ + 1));
    arrivals_[0][0] = {departure, departure};
    for (std::size_t at = 1; at < steps_.size(); ++at) {
      for (std::size_t before = 0; before <= breaks_; ++before) {
        for (std::size_t after = before; after <= breaks_; ++after) {
          const double time = drive(at, before, after, nullptr);
          if (time < arrivals_[at][after].time) arrivals_[at][after] = {time, begin(at, time), before};
        }
      }
    }
    return arrivals_.back().back().begins;
  }

  // These are of the latest run. The first stop whose windows it misses:
  std::optional<int> late_stop() const {
    for (std::size_t at = 1; at + 1 < steps_.size(); ++at) {
      if (arrivals_[at].front().begins == kUnlimited) return steps_[at].index;
    }
    return std::nullopt;
  }

  std::vector<Step> timed_steps() const {
    std::vector<std::size_t> taken(steps_.size(), breaks_);
    for (std::size_t at = steps_.size() - 1; at > 0; --at)
      taken[at - 1] = arrivals_[at][taken[at]].taken_before;
    std::vector<Step> timed;
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      if (at > 0) drive(at, taken[at - 1], taken[at], &timed);
      Step& step = timed.emplace_back(steps_[at]);
      step.arrival = arrivals_[at][taken[at]].time;
      step.begins = arrivals_[at][taken[at]].begins;
    }
    return timed;
  }

 private:
  struct Arrival {
    double time = kUnlimited;
    double begins = kUnlimited;
    std::size_t taken_before = 0;  // on leaving the step before
  };

  double begin(std::size_t at, double arrival) const {
    if (steps_[at].kind != Step::Kind::kStop) return arrival;
    return first_time_in(day_.stops[steps_[at].index].windows, std::max(arrival, ready_[at]));
  }

  // The arrival at a step, with some breaks on the way. Each begins as soon as it may, and until then the
  // vehicle drives.
  double drive(std::size_t at, std::size_t first_break, std::size_t end_break,
               std::vector<Step>* breaks) const {
    const Step& last = steps_[at - 1];
    const double leg = steps_[at].travel_time - last.travel_time;
    double now = arrivals_[at - 1][first_break].begins + last.work.setup + last.work.service;
    double driven = 0;
    for (std::size_t index = first_break; index < end_break; ++index) {
      const Day::Break& rest = vehicle_.breaks[index];
      const double begins = first_time_in(rest.windows, now);
      if (begins == kUnlimited) return kUnlimited;
      const double more = std::min(leg - driven, begins - now);
      driven += more;
      if (breaks != nullptr) {
        const double distance = std::lerp(last.distance, steps_[at].distance, leg > 0 ? driven / leg : 0);
        breaks->push_back({Step::Kind::kBreak, static_cast<int>(index), std::nullopt, now + more, begins,
                           Day::Work{0, rest.duration}, last.travel_time + driven, distance, last.load});
      }
      now = begins + rest.duration;
    }
    return now + (leg - driven);
  }

  const Day& day_;
  const Day::Vehicle& vehicle_;
  const std::vector<Step>& steps_;
  std::size_t breaks_;
  std::vector<double> ready_;  // by step: when the goods of the trip from it are there
  std::vector<std::vector<Arrival>> arrivals_;
};

}  // namespace

std::optional<Violation> add_times(const Day& day, const Day::Vehicle& vehicle, std::vector<Step>& steps) {
  Timing timing(day, vehicle, steps);
  double departure = timing.first_departure();
  double end = timing.run_from(departure);
  if (const std::optional<int> late = timing.late_stop())
    return Violation{Reason::kWindow, "is too late at " + day.stops[*late].name};
  if (end == kUnlimited) return Violation{Reason::kLimits, "has no time for its breaks"};
  if (exceeds(end, vehicle.shift.closes)) {
    return Violation{Reason::kLimits,
                     fmt::format("ends at {:.12g}, and its shift at {:.12g}", end, vehicle.shift.closes)};
  }

  double busy = steps.back().travel_time;
  for (const Step& step : steps) busy += step.work.setup + step.work.service;
  for (const Day::Break& rest : vehicle.breaks) busy += rest.duration;
  // Each delay takes the place of waiting, unless it misses a window and so moves the end.
  while (exceeds(end, departure + vehicle.max_duration)) {
    departure = end - vehicle.max_duration;
    end = timing.run_from(departure);
    if (exceeds(busy, vehicle.max_duration) || end == kUnlimited || exceeds(end, vehicle.shift.closes))
      return Violation{Reason::kLimits, fmt::format("takes longer than {:.10g}", vehicle.max_duration)};
  }

  for (double delay = std::exp2(std::ilogb(end - departure + 1)); delay >= 1; delay /= 2) {
    if (timing.run_from(departure + delay) <= end) departure += delay;
  }
  timing.run_from(departure);
  steps = timing.timed_steps();
  return std::nullopt;
}

}  // namespace Atoll::vrp::rich
