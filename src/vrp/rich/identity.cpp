#include "vrp/rich/identity.hpp"

#include <map>

#include "support/hash.hpp"

namespace Atoll::vrp::rich {
namespace {

Bytes rules_of(const Day::Vehicle& vehicle) {
  ByteWriter writer;
  writer.put(vehicle.start.value_or(-1)).put(vehicle.end.value_or(-1)).put(vehicle.profile).put(vehicle.crew);
  writer.put(vehicle.speed)
      .put_array(vehicle.capacity)
      .put_array(vehicle.skills)
      .put(vehicle.shift)
      .put(vehicle.costs);
  writer.put_array(vehicle.depots)
      .put(vehicle.max_reloads)
      .put(vehicle.max_stops)
      .put(vehicle.max_travel_time);
  writer.put(vehicle.max_distance).put(vehicle.max_duration);
  for (const Day::Break& rest : vehicle.breaks) writer.put_array(rest.windows).put(rest.duration);
  return writer.take();
}

Bytes rules_of(const Day::Stop& stop) {
  ByteWriter writer;
  writer.put(stop.kind).put(stop.place).put_array(stop.windows).put(stop.work).put_array(stop.work_by_crew);
  writer.put_array(stop.delivery).put_array(stop.pickup).put(stop.release).put_array(stop.skills);
  return writer.put(stop.priority).put(stop.prize.value_or(-1)).put(stop.is_locked).take();
}

}  // namespace

std::vector<int> first_alike(const std::vector<Day::Vehicle>& vehicles) {
  std::map<std::string, int> firsts;
  std::vector<int> found;
  found.reserve(vehicles.size());
  for (const Day::Vehicle& vehicle : vehicles)
    found.push_back(firsts.emplace(to_text(rules_of(vehicle)), found.size()).first->second);
  return found;
}

std::uint64_t fingerprint_of(const Day& day, const Routes& given) {
  Hash hash;
  for (const Day::Stop& stop : day.stops) hash.add(rules_of(stop));
  for (const Day::Vehicle& vehicle : day.vehicles) hash.add(rules_of(vehicle));
  for (const Day::Profile& profile : day.profiles) {
    for (const std::optional<Day::Legs>& legs :
         {std::optional(profile.travel_times), profile.distances, profile.tolls}) {
      if (!legs) continue;
      const geo::Places& places = *legs->places;
      hash.add(bytes_of(places.points)).add(bytes_of(places.heights)).add(bytes_of(places.matrix));
      hash.add(ByteWriter().put(legs->rounding).put(legs->factor).take());
    }
  }
  for (const Route& route : given) hash.add(bytes_of(route));
  return hash.value();
}

}  // namespace Atoll::vrp::rich
