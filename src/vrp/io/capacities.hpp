// Which of a table's loads count, and what each vehicle holds of them.
#pragma once

#include "vrp/io/vehicle_table.hpp"

namespace Atoll::vrp {

struct Dimension {
  LoadColumns columns;
  std::optional<double> usual_capacity = {};  // by the key
  std::optional<std::size_t> capacity = {};   // among the vehicle table's
};

// The loads for which the key or the vehicles give a capacity. The key is as in "800", "800, 6" or "kg=800",
// and may name any column. Throws InputError if a capacity matches no load or several, and if no load has
// one.
std::vector<Dimension> match_capacities(const Sheet& sheet, std::vector<LoadColumns> loads,
                                        const std::string& key, const VehicleTable& vehicles,
                                        const DataChecks& checks);

// Throws InputError if a dimension's columns state different units. The stops' cells must have been read.
void check_units(const Sheet& sheet, const Dimension& dimension, const VehicleTable& vehicles);

}  // namespace Atoll::vrp
