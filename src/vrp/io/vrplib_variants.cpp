#include "vrp/io/vrplib_variants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/headings.hpp"

namespace Atoll::vrp {
namespace {

// As a key, each of these is for all vehicles, and as a section it has a row for each.
const Keywords kVehicleNumbers{"VEHICLES_MAX_DURATION", "VEHICLES_MAX_DISTANCE", "VEHICLES_MAX_RELOADS",
                               "VEHICLES_FIXED_COST", "VEHICLES_UNIT_DISTANCE_COST"};
const Keywords kVehiclePlaces{"VEHICLES_DEPOT", "VEHICLES_RELOAD_DEPOT", "VEHICLES_ALLOWED_CLIENTS"};
const Keywords kPlaceNumbers{"PRIZE", "RELEASE_TIME", "BACKHAUL"};

bool is_among(Keywords names, const std::string& name) { return std::ranges::count(names, name) > 0; }

}  // namespace

bool VrplibVariants::read_key(const Cursor& cursor, const std::string& key, std::string_view value) {
  if (!is_among(kVehicleNumbers, key)) return false;
  usual_[key] = cursor.amount(value, key);
  return true;
}

bool VrplibVariants::read_section(Cursor& cursor, const std::string& key, int places, int vehicles) {
  const std::string name = key.substr(0, key.rfind('_'));
  if (is_among(kPlaceNumbers, name)) {
    std::vector<double>& values = by_place_[name] = std::vector<double>(places);
    cursor.read_rows("place", places, "place value", [&](int place, const Cursor::Words& words) {
      values[place] = cursor.amount(words[1], "the value");
    });
    return true;
  }
  const bool has_places = is_among(kVehiclePlaces, name);
  if (!has_places && !is_among(kVehicleNumbers, name) && name != "CAPACITY") return false;
  if (vehicles == 0 || vehicles > Day::kMaxVehicles)
    cursor.fail(fmt::format("VEHICLES, up to {}, must come before {}", Day::kMaxVehicles, key));
  std::vector<std::vector<double>>& rows = by_vehicle_[name] = std::vector<std::vector<double>>(vehicles);
  const bool is_list = has_places && name != "VEHICLES_DEPOT";
  cursor.read_rows(
      "vehicle", vehicles, is_list ? "" : "vehicle value", [&](int vehicle, const Cursor::Words& words) {
        for (std::size_t index = 1; index < words.size(); ++index) {
          rows[vehicle].push_back(has_places ? cursor.count(words[index], "the place's number", 1, places) - 1
                                             : cursor.amount(words[index], "the value"));
        }
      });
  return true;
}

void VrplibVariants::read_depots(Cursor& cursor, int places) {
  int listed = 0;
  for (cursor.advance(); cursor.is_at_numbers(); cursor.advance()) {
    const double place = cursor.number(cursor.words("place")[0]);
    if (place != -1 && (place != ++listed || listed == places))
      cursor.fail("only the first places may be depots, in their order");
  }
  depots_ = std::max(listed, 1);
}

double VrplibVariants::value_of(const std::string& name, std::size_t vehicle, double usual) const {
  if (by_vehicle_.contains(name)) return by_vehicle_.at(name)[vehicle].front();
  return usual_.contains(name) ? usual_.at(name) : usual;
}

void VrplibVariants::apply_to(Day::Vehicle& vehicle, std::size_t index, const Day& day) const {
  const auto places_in = [&](const std::string& name) {
    std::vector<int> places;
    if (by_vehicle_.contains(name))
      places.assign(by_vehicle_.at(name)[index].begin(), by_vehicle_.at(name)[index].end());
    return places;
  };
  const auto home = static_cast<int>(value_of("VEHICLES_DEPOT", index, 0));
  if (home >= depots_)
    throw InputError(
        fmt::format("vehicle {} starts at place {}, which DEPOT_SECTION does not list", index + 1, home + 1));
  vehicle.start = vehicle.end = home;
  vehicle.shift = day.stops[home].windows.front();
  vehicle.capacity[0] = value_of("CAPACITY", index, vehicle.capacity[0]);
  vehicle.max_duration = value_of("VEHICLES_MAX_DURATION", index, kUnlimited);
  vehicle.max_distance = value_of("VEHICLES_MAX_DISTANCE", index, kUnlimited);
  vehicle.max_reloads = value_of("VEHICLES_MAX_RELOADS", index, kUnlimited);
  vehicle.costs.fixed = value_of("VEHICLES_FIXED_COST", index, 0);
  vehicle.costs.per_travel_time *= value_of("VEHICLES_UNIT_DISTANCE_COST", index, 1);
  vehicle.depots = places_in("VEHICLES_RELOAD_DEPOT");
  vehicle.skills = places_in("VEHICLES_ALLOWED_CLIENTS");
}

void VrplibVariants::apply_to(Day& day) const {
  for (int place = 0; place < std::ssize(day.stops); ++place) {
    Day::Stop& stop = day.stops[place];
    const auto value = [&](const std::string& name) {
      return by_place_.contains(name) ? by_place_.at(name)[place] : 0;
    };
    if (place < depots_) {
      stop.kind = Day::Kind::kReload;
      stop.name = fmt::format("depot {}", place);
      stop.work = {};
      continue;
    }
    stop.pickup = {value("BACKHAUL")};
    if (value("PRIZE") > 0) stop.prize = value("PRIZE");
    if (by_place_.contains("RELEASE_TIME")) stop.release = value("RELEASE_TIME");
    if (by_vehicle_.contains("VEHICLES_ALLOWED_CLIENTS")) stop.skills = {place};
  }
  if (depots_ > 1 && !by_vehicle_.contains("VEHICLES_DEPOT") &&
      !by_vehicle_.contains("VEHICLES_RELOAD_DEPOT"))
    throw InputError("there are several depots, but no VEHICLES_DEPOT_SECTION says whose they are; add it");
  for (std::size_t index = 0; index < day.vehicles.size(); ++index) apply_to(day.vehicles[index], index, day);
}

}  // namespace Atoll::vrp
