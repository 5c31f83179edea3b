// What the columns of a table of stops mean. docs/reference/day-files.md lists the headings.
#pragma once

#include "vrp/io/sheet.hpp"

namespace Atoll::vrp {

using Column = std::optional<std::size_t>;

// The headings of the two ends of a span of time.
bool names_opening(const Heading& heading);
bool names_closing(const Heading& heading);

inline const Keywords kSkillHeadings{"SKILL", "SKILLS",    "REQUIRES",    "REQUIREMENTS",
                                     "NEEDS", "EQUIPMENT", "CAPABILITIES"};

enum class RowType { kDelivery, kPickup, kBase };
std::optional<RowType> parse_row_type(std::string_view cell);

struct LoadColumns {
  std::string name;
  Column delivery = {};
  Column pickup = {};
};

struct StopColumns {
  Column id;
  Column name;
  Column type;
  Column shipment;
  Column service;
  Column setup;
  Column release;
  Column skills;
  Column priority;
  Column prize;
  Column locked;
  Columns opens;  // in pairs with those below, unless one of the two is empty
  Columns closes;
  Columns windows;
  Columns needs;  // of yes and no, each for a skill that the vehicles name
  std::vector<LoadColumns> loads;

  bool has_times() const {
    return service || setup || release || !opens.empty() || !closes.empty() || !windows.empty();
  }
};

// How many of a row's cells are headings that a table of stops usually has.
int count_stop_headings(const Row& row);

// Those that seem to hold yes and no.
Columns flag_columns(const Sheet& sheet);

// Passes over the coordinates. Throws InputError where the meaning is in doubt.
StopColumns find_stop_columns(const Sheet& sheet, const Columns& coordinates, const DataChecks& checks);

// As in "loads in 'kg'; windows in 'from', 'to'".
std::string describe(const Sheet& sheet, const StopColumns& columns);

}  // namespace Atoll::vrp
