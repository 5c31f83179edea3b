// A day as it was read, with all that its results say in the input's own terms.
#pragma once

#include <cstdint>

#include "geo/io/reader.hpp"
#include "vrp/day.hpp"

namespace Atoll::vrp {

enum class DayFormat { kVrplib, kVroom, kTable };

// Of a stop, a vehicle, a break, or an end of a route.
struct Label {
  std::uint64_t id = 0;
  std::string description = {};
  std::optional<geo::Point> position = {};  // on the globe, x is the longitude
  std::string key = {};                     // by which an earlier plan and `vrp.locked` name a stop
};

struct VehicleLabels {
  Label own;
  Label start = {};
  Label end = {};
  std::vector<Label> breaks = {};
};

struct LabelledDay {
  Day day;  // it has been checked
  DayFormat format = DayFormat::kVrplib;
  std::vector<Label> stops = {};
  std::vector<VehicleLabels> vehicles = {};
  std::vector<std::string> dimensions = {};
  std::vector<geo::ExtraColumn> columns = {};  // by stop

  bool is_on_globe = false;
  bool has_seconds = false;  // otherwise times are in the unit of the distances
  bool has_metres = false;
  std::string estimate = {};  // a sentence on how the times are estimated, if they are
  std::string reading = {};   // how the input was understood
  Routes routes = {};         // by vehicle, if the input has some to start from
};

// For a day whose stops are its places, and are known by their numbers.
LabelledDay numbered(Day day, const geo::Places& places);

// Travel in straight lines, at a speed in kilometres an hour on the globe, and otherwise in the places' units
// an hour.
Day::Profile estimated_travel(geo::Places places, double speed, LabelledDay& labelled);

// Locks the stops that have these names or keys, and those on the given routes of vehicles so named. Throws
// OptionError for a name that is none of those.
void lock_stops(const std::vector<std::string>& names, const Routes& routes, LabelledDay& labelled);

}  // namespace Atoll::vrp
