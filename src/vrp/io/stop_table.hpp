// The rows of a table of stops, as a day's stops.
#pragma once

#include "io/spelling.hpp"
#include "vrp/io/capacities.hpp"
#include "vrp/io/labelled_day.hpp"

namespace Atoll::vrp {

// Numbers the skills as they come.
class Skills {
 public:
  std::vector<int> numbers_of(const std::vector<std::string>& names) {
    std::vector<int> numbers;
    numbers.reserve(names.size());
    for (const std::string& name : names)
      numbers.push_back(numbers_.emplace(heading_key(folded(name)), numbers_.size()).first->second);
    return numbers;
  }

 private:
  std::map<std::string, int> numbers_;
};

struct StopRow {
  Day::Stop stop;  // a job or a reload, until shipments are paired; its place is its row's index
  Label label;
  std::optional<RowType> type;
};

std::vector<StopRow> read_stop_rows(Sheet& sheet, const StopColumns& columns,
                                    const std::vector<Dimension>& dimensions, Skills& skills);

// Makes shipments of the pickups and deliveries that share one. Returns the rows' indices with each pair side
// by side.
std::vector<int> pair_shipments(const Sheet& sheet, const StopColumns& columns, std::vector<StopRow>& rows);

}  // namespace Atoll::vrp
