// Vehicle routing on the command line.
#pragma once

#include "app/problem.hpp"

namespace Atoll::vrp {

Problem problem();

void add_cost_command(CommandLine& line);
void add_vroom_command(CommandLine& line);

// The report's cards for a routes.csv.
std::string routes_cards(const std::filesystem::path& file);

}  // namespace Atoll::vrp
