#include "vrp/io/route_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/input_file.hpp"
#include "vrp/io/formats.hpp"
#include "vrp/itinerary.hpp"

namespace Atoll::vrp {

std::string cost_text(double cost) { return fmt::format("{:.12g}", cost); }

std::string format_solution(const Routes& routes, double cost) {
  std::string text;
  for (std::size_t index = 0; index < routes.size(); ++index)
    text += fmt::format("Route #{}: {}\n", index + 1, fmt::join(routes[index], " "));
  return text + "Cost " + cost_text(cost) + "\n";
}

Routes parse_solution(std::string_view text, const std::filesystem::path& file, int customers) {
  constexpr std::string_view kRoute = "ROUTE";
  Routes routes;
  for (Cursor cursor(text, file); !cursor.line().empty(); cursor.advance()) {
    const std::string_view line = cursor.line();
    const std::size_t colon = line.find(':');
    const std::string head = to_upper(line.substr(0, colon));
    if (!head.starts_with(kRoute) || head.starts_with("ROUTES")) continue;
    if (colon == std::string_view::npos) cursor.fail("write a route as in `Route #1: 3 1 2`");
    Route& route = routes.emplace_back();
    for (std::string_view rest = line.substr(colon + 1); !trim(rest).empty();)
      route.push_back(cursor.count(take_word(rest), "a customer", 1, customers));
  }
  if (routes.empty()) throw InputError(file, "there is no route; write each as in `Route #1: 3 1 2`");
  return routes;
}

Routes read_solution(const std::filesystem::path& file, const Instance& instance) {
  return parse_solution(read_text(file, kAlwaysUtf8), file, instance.places.size - 1);
}

std::string format_visits(const Instance& instance, const Legs& legs, const Routes& routes) {
  const std::vector<geo::Point>& shown = instance.places.shown;
  fmt::memory_buffer text;
  const fmt::appender out(text);
  fmt::format_to(out, "route,place,{}leg,arrival,begins,load\n", shown.empty() ? "" : "x,y,");
  for (std::size_t index = 0; index < routes.size(); ++index) {
    for (const Visit& visit : visits_of(instance, legs, routes[index])) {
      fmt::format_to(out, "{},{},", index + 1, visit.place);
      if (!shown.empty()) fmt::format_to(out, "{},{},", shown[visit.place].x, shown[visit.place].y);
      // The shortest digits are quicker to print than a fixed number of them.
      const auto tidy = [](double value) { return std::round(value * 1e6) / 1e6; };
      fmt::format_to(out, "{},{},{},{}\n", tidy(visit.leg), tidy(visit.arrival), tidy(visit.begins),
                     tidy(visit.load));
    }
  }
  return fmt::to_string(text);
}

}  // namespace Atoll::vrp
