// Solomon's text: a name, the fleet, and a row for each place from the depot on, under lines of headings.
#include <fmt/core.h>

#include "vrp/io/formats.hpp"

namespace Atoll::vrp {

Instance parse_solomon(Cursor& cursor) {
  const std::string name(to_upper(cursor.line()) == "VEHICLE" ? "" : cursor.line());
  const auto skip_headings = [&] {
    do cursor.advance();
    while (!cursor.line().empty() && !cursor.is_at_numbers());
  };

  Instance instance;
  skip_headings();
  const auto fleet = cursor.words("vehicles capacity");
  instance.vehicles = cursor.count(fleet[0], "the number of vehicles", 1, geo::kMaxPlaces);
  instance.capacity = cursor.amount(fleet[1], "the capacity");

  std::vector<geo::Point> points;
  for (skip_headings(); !cursor.line().empty(); cursor.advance()) {
    const auto words = cursor.words("number x y demand ready due service");
    if (cursor.count(words[0], "the place's number", 0, geo::kMaxPlaces - 1) != std::ssize(points))
      cursor.fail(
          fmt::format("place {} is due here; number the rows from 0, which is the depot", points.size()));
    points.push_back({cursor.number(words[1]), cursor.number(words[2])});
    Stop& stop = instance.stops.emplace_back();
    stop.demand = cursor.amount(words[3], "the demand");
    cursor.read_window(words[4], words[5], stop);
    stop.service = cursor.amount(words[6], "the service time");
  }
  if (points.size() < 2) cursor.fail("there is no customer; give a row for the depot, and one for each");
  instance.places = geo::places_from_points(std::move(points));
  instance.places.name = name;
  return instance;
}

}  // namespace Atoll::vrp
