// Times along a route. A vehicle takes its breaks in order, on any legs, and drives on while it waits for
// one. So a node has a time for each number of breaks taken, and the best places for them need no search.
#pragma once

#include "kernels/vrp/rich/model.hpp"

namespace Atoll::vrp::rich {

template <int kBreaks>
struct Times {
  int after[kBreaks + 1];  // so many breaks

  // The earliest departures of a vehicle that sets out, and the latest of one that has arrived.
  ATOLL_HD static Times at_start(int time) { return all_but(0, time, kNever); }
  ATOLL_HD static Times at_end(int time) { return all_but(kBreaks, time, -1); }

  ATOLL_HD bool operator==(const Times& other) const {
    bool is_equal = true;
    ATOLL_UNROLL
    for (int taken = 0; taken <= kBreaks; ++taken) is_equal &= after[taken] == other.after[taken];
    return is_equal;
  }

  // Whether one of these earliest departures is no later than its latest.
  ATOLL_HD bool meets(const Times& due) const {
    bool is_met = false;
    ATOLL_UNROLL
    for (int taken = 0; taken <= kBreaks; ++taken) is_met |= after[taken] <= due.after[taken];
    return is_met;
  }

 private:
  ATOLL_HD static Times all_but(int breaks, int time, int otherwise) {
    Times times{};
    ATOLL_UNROLL
    for (int taken = 0; taken <= kBreaks; ++taken) times.after[taken] = taken == breaks ? time : otherwise;
    return times;
  }
};

// A leg, and the work at its end.
struct Visit {
  int travel;
  int work;
  const Windows* windows;
};

// The earliest departures after a visit, from those before it. Its work cannot begin until `ready`.
template <int kBreaks>
ATOLL_HD Times<kBreaks> departures_after(const Model& model, const VehicleType& vehicle,
                                         const Times<kBreaks>& before, const Visit& visit, int ready) {
  Times<kBreaks> times{};
  ATOLL_UNROLL
  for (int taken = 0; taken <= kBreaks; ++taken) times.after[taken] = before.after[taken] + visit.travel;
  ATOLL_UNROLL
  for (int first = 0; first < kBreaks; ++first) {
    int rested = before.after[first];
    int driven = rested + visit.travel;
    ATOLL_UNROLL
    for (int index = first; index < kBreaks; ++index) {
      const Break& rest = vehicle.breaks[index];
      rested = model.earliest(rest.windows, rested) + rest.duration;
      driven = std::min(driven + rest.duration, int{kNever});
      times.after[index + 1] = std::min(times.after[index + 1], std::max(rested, driven));
    }
  }
  const Windows windows = *visit.windows;
  ATOLL_UNROLL
  for (int& time : times.after)
    time = std::min(model.earliest(windows, std::max(time, ready)) + visit.work, int{kNever});
  return times;
}

// The mirror image: the latest departures before a visit, from those after it.
template <int kBreaks>
ATOLL_HD Times<kBreaks> dues_before(const Model& model, const VehicleType& vehicle, Times<kBreaks> after,
                                    const Visit& visit) {
  const Windows windows = *visit.windows;
  Times<kBreaks> times{};
  ATOLL_UNROLL
  for (int taken = 0; taken <= kBreaks; ++taken) {
    after.after[taken] = model.latest(windows, after.after[taken] - visit.work);
    times.after[taken] = std::max(after.after[taken] - visit.travel, -1);
  }
  ATOLL_UNROLL
  for (int last = 1; last <= kBreaks; ++last) {
    int rests = after.after[last];
    int drives = rests - visit.travel;
    ATOLL_UNROLL
    for (int index = last - 1; index >= 0; --index) {
      const Break& rest = vehicle.breaks[index];
      rests = model.latest(rest.windows, rests - rest.duration);
      drives = std::max(drives - rest.duration, -1);
      times.after[index] = std::max(times.after[index], std::min(rests, drives));
    }
  }
  return times;
}

}  // namespace Atoll::vrp::rich
