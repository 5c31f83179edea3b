// Tour files. Faults are InputErrors that name the file and line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

struct TourFile {
  Tour tour;
  bool open = false;  // if the file says so
};

// Reads TSPLIB's format, Concorde's and linkern's, a bare list of cities, or route.csv. The cities are
// numbered from 0 if one of them is 0, and otherwise from 1.
TourFile parse_tour(std::string_view text, const std::filesystem::path& file, int cities);
TourFile read_tour(const std::filesystem::path& file, int cities);

// In TSPLIB's format, from 1.
std::string format_tour(const Itinerary& itinerary);

}  // namespace Atoll::tsp
