#include "tsp/io/tour_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/input_file.hpp"
#include "support/text.hpp"
#include "tsp/io/tsplib_document.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::string_view kOpenRoute = "Open route of length";

}  // namespace

TourFile parse_tour(std::string_view text, const std::filesystem::path& file, int cities) {
  Tokeniser words =
      looks_like_tsplib(text) ? TsplibDocument(text, file).words("TOUR_SECTION") : Tokeniser(file, {text, 1});
  Tour tour;
  std::vector<bool> seen(cities);
  while (!words.list_ends()) {
    const int city = words.city(cities);
    if (std::ssize(tour) == cities && city == tour.front() && words.list_ends()) break;  // back at the start
    if (seen[city]) words.fail(fmt::format("city {} is visited twice; a tour visits each once", city + 1));
    seen[city] = true;
    tour.push_back(city);
  }
  if (std::ssize(tour) < cities) {
    words.fail(fmt::format("the tour visits {} of the {} cities; city {} is missing", tour.size(), cities,
                           std::find(seen.begin(), seen.end(), false) - seen.begin() + 1));
  }
  return {std::move(tour), text.find(kOpenRoute) != std::string_view::npos};
}

TourFile read_tour(const std::filesystem::path& file, int cities) {
  return parse_tour(read_text(file), file, cities);
}

std::string format_tour(const Itinerary& itinerary) {
  const Tour& tour = itinerary.tour();
  const std::string one_line = replace_control_characters(itinerary.route().instance().name, ' ');
  std::string text =
      fmt::format("NAME : {}.tour\nCOMMENT : {} {}\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n", one_line,
                  itinerary.route().open() ? kOpenRoute : "Length", itinerary.length_text(), tour.size());
  for (const int city : tour) text += std::to_string(city + 1) + '\n';
  return text + "-1\nEOF\n";
}

}  // namespace Atoll::tsp
