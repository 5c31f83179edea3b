// The files of a solution: VRPLIB's, and a table of visits.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "vrp/instance.hpp"

namespace Atoll::vrp {

// To twelve digits, which hides the rounding of sums.
std::string cost_text(double cost);

// Lines of `Route #1: 3 1 2`, and then the cost.
std::string format_solution(const Routes& routes, double cost);

// Lines that do not begin with `Route` are passed over. Throws InputError for a number that is no customer's.
Routes parse_solution(std::string_view text, const std::filesystem::path& file, int customers);
Routes read_solution(const std::filesystem::path& file, const Instance& instance);

// As CSV, with each route's departure from the depot and its return.
std::string format_visits(const Instance& instance, const Legs& legs, const Routes& routes);

}  // namespace Atoll::vrp
