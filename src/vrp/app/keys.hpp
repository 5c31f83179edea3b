// What the keys of vehicle routing say.
#pragma once

#include "all_options.hpp"
#include "app/config/keys.hpp"
#include "vrp/io/reader.hpp"
#include "vrp/io/travel_matrix.hpp"

namespace Atoll::vrp {

struct Settings {
  Options options;
  std::optional<std::filesystem::path> file;
  std::optional<PointFormat> format;
  std::optional<std::filesystem::path> initial;
  std::vector<std::string> locked;

  // For a table of stops.
  std::optional<CountOrPath> vehicles;
  std::vector<std::string> capacity;
  std::optional<std::string> depot;
  std::optional<std::string> shift;
  std::optional<std::filesystem::path> matrix;
  std::optional<MatrixUnit> matrix_unit;
  std::optional<std::string> columns;
  std::optional<char> decimal_mark;
};

Keys routing_keys(Settings& settings);
// Those of them that describe a day.
Keys day_keys(Settings& settings);
Keys routing_batch_keys(Settings& settings);

}  // namespace Atoll::vrp
