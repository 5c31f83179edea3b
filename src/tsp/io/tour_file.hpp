// Tours in TSPLIB's format, or as just their 1-based numbers. Faults are InputErrors that name the file and
// line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

struct TourFile {
  Tour tour;
  bool open = false;  // as its comment says, since TSPLIB has no field for that
};

TourFile parse_tour(std::string_view text, const std::filesystem::path& file, int cities);
TourFile read_tour(const std::filesystem::path& file, int cities);

std::string format_tour(const Itinerary& itinerary);

}  // namespace Atoll::tsp
