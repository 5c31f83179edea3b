// Finds the grids of numbers in a JSON document, however deep they lie. A grid is a list of rows, and a row a
// list of cells. A cell is a number, or an object with one, as routing services write; its row may then be an
// object with one list.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "io/npy.hpp"

namespace Atoll::geo {

struct JsonGrid {
  const Json* rows;
  const Json* parent;              // the object that holds it, or null
  std::vector<std::string> path;   // the keys that lead to it
  std::vector<std::string> field;  // those that lead from a cell to its number

  // All the keys, with dots between them.
  std::string name() const;

  // Whether this is its name, or one of its keys.
  bool answers_to(const std::string& wanted) const;

  // A cell that is null, or lacks the field, becomes NaN. Throws InputError.
  Array to_array(const std::filesystem::path& file) const;
};

std::vector<JsonGrid> find_grids(const Json& document);

}  // namespace Atoll::geo
