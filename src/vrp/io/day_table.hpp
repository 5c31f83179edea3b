// A day from a table of stops, a count or a table of vehicles, and a matrix or a speed.
#pragma once

#include "vrp/io/travel_matrix.hpp"

namespace Atoll::vrp {

struct NamedText {
  std::string text;
  std::filesystem::path file;
};

// What the `vrp.` keys of the same names say.
struct TableSettings {
  std::optional<int> count = {};
  std::optional<NamedText> vehicles = {};
  std::string capacity = {};
  std::string depot = {};
  std::string shift = {};
  // Gives the matrix for so many rows.
  std::function<TravelMatrix(int rows)> matrix = {};
  std::optional<MatrixUnit> matrix_unit = {};
  std::optional<double> speed = {};
};

// Throws InputError.
LabelledDay parse_day_table(std::string_view text, const std::filesystem::path& file,
                            const TableSettings& settings, const geo::ReadOptions& options);

}  // namespace Atoll::vrp
