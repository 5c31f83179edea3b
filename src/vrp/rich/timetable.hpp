// A vehicle's day, worked out and checked on the user's own data, apart from the search and its units.
#pragma once

#include "kernels/vrp/legs.hpp"
#include "vrp/day.hpp"

namespace Atoll::vrp::rich {

// Reads a measure of the legs, which must outlive it.
class Ruler {
 public:
  explicit Ruler(const Day::Legs& legs);
  // Infinite where there is no road.
  double operator()(int from, int to) const {
    const double length = legs_.length(from, to);
    return length < geo::kNoRoad ? length * factor_ : kUnlimited;
  }

 private:
  Legs legs_;
  double factor_;
};

inline const Day::Work& work_of(const Day::Stop& stop, int crew) {
  return crew > 0 && crew <= std::ssize(stop.work_by_crew) ? stop.work_by_crew[crew - 1] : stop.work;
}

struct Step {
  enum class Kind { kStart, kStop, kBreak, kEnd };

  Kind kind;
  int index = 0;                  // of the stop, or of the vehicle's break
  std::optional<int> place = {};  // none for a break, and for an open end
  double arrival = 0;
  double begins = 0;
  Day::Work work = {};
  double travel_time = 0;  // so far
  double distance = 0;
  std::vector<double> load = {};  // on leaving

  double leaves() const { return begins + work.setup + work.service; }
};

struct Violation {
  Reason reason;
  std::string words;  // they follow the vehicle's name
};

// The route ends as early as it can, and sets out as late as that allows.
struct Timetable {
  std::vector<Step> steps;
  double workload = 0;
  double cost = 0;
  std::vector<Violation> violations;  // if the times are among them, the steps have none
};

class Timetabler {
 public:
  // The day must have been checked, and must outlive this.
  explicit Timetabler(const Day& day);

  const Day& day() const { return day_; }
  // The route must have a stop, and only indices of stops.
  Timetable operator()(int vehicle, const Route& route) const;

 private:
  struct Rulers {
    Ruler travel_times;
    std::optional<Ruler> distances;
    std::optional<Ruler> tolls;
  };

  // Makes a step for each stop and both ends, and measures them.
  void lay_out(const Day::Vehicle& vehicle, const Route& route, Timetable& table) const;

  const Day& day_;
  std::vector<Rulers> rulers_;  // by profile
};

}  // namespace Atoll::vrp::rich
