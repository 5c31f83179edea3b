// What each column of a ranking table holds: by the header or, without one, by position as
// `label qid f1 ... fN`.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/numbers.hpp"
#include "io/table.hpp"
#include "rank/io/read_options.hpp"

namespace Atoll::rank {

struct TableLayout {
  // What a column holds, when it is not the feature of that id.
  static constexpr int kLabel = -1;
  static constexpr int kQuery = -2;
  static constexpr int kName = -3;
  static constexpr int kIgnored = -4;
  static constexpr int kQueryText = -5;
  static constexpr int kTitle = -6;
  static constexpr int kWeight = -7;
  static constexpr int kPosition = -8;
  static constexpr int kImpressions = -9;

  char separator = ' ';
  NumberFormat numbers;  // with a group for each column
  std::vector<int> roles;
  std::vector<std::string> header;         // as the file spells it; empty if there is none
  std::vector<std::string> feature_names;  // by id; empty for a training feature that is not here
  std::string label_name;

  bool has(int role) const { return std::ranges::count(roles, role) > 0; }
  static bool holds_number(int role) { return role > 0 || role <= kWeight; }
};

// How many of these a row names: a label, a query, and any of the training features.
int count_headings(const Row& row, const ReadOptions& options);

// `grouped` says that a group file gives the queries. The table's body must not be empty. Throws InputError.
TableLayout find_layout(const Table& table, bool grouped, const ReadOptions& options);

}  // namespace Atoll::rank
