// A table of vehicles as people keep it. docs/reference/day-files.md lists the headings.
#pragma once

#include "vrp/io/stop_columns.hpp"

namespace Atoll::vrp {

// One row, in seconds and metres. What it leaves empty is not set.
struct VehicleRow {
  std::string origin;
  std::string name;
  int count = 1;
  Day::Vehicle vehicle;  // with its breaks, costs and limits
  std::optional<Day::Window> shift;
  std::vector<std::optional<double>> capacities;  // by the table's column of capacity
  std::vector<std::string> skills;
  std::optional<std::string> start;  // the names of stops, or "" for anywhere
  std::optional<std::string> end;
  std::optional<double> speed;  // in kilometres an hour
  std::optional<double> reload_time;
  std::string matrix;  // a path
};

struct VehicleTable {
  struct Capacity {
    std::string heading;
    Quantity quantity;
  };

  std::vector<VehicleRow> rows;
  std::vector<Capacity> capacities;
  // Every skill that it names, also by a column of yes and no.
  std::vector<std::string> skills;
  std::string unread;  // the headings of the columns that mean nothing
};

// `needs` are the headings of the stops' columns of yes and no. One of the same here is a skill. Throws
// InputError.
VehicleTable parse_vehicle_table(std::string_view text, const std::filesystem::path& file,
                                 const std::vector<std::string>& needs, const geo::ReadOptions& options);

}  // namespace Atoll::vrp
