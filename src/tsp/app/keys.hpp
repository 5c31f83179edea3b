// What the keys of tours say.
#pragma once

#include "all_options.hpp"
#include "app/config/keys.hpp"
#include "tsp/io/batch_reader.hpp"

namespace Atoll::tsp {

enum class FileFormat { kPlane, kLatitudeFirst, kLongitudeFirst, kMatrix, kPairs };
enum class DistanceKind { kExact, kManhattan, kMaximum };

struct Settings {
  Options options;

  std::optional<std::filesystem::path> file;
  std::optional<FileFormat> format;
  std::optional<std::string> columns;
  std::optional<char> decimal_mark;
  std::optional<DistanceKind> distance;
  std::optional<BatchFormat> batch_format;

  // These become options once the instance is read. The cities are names, or numbers from 1.
  std::optional<std::string> start;
  std::optional<std::string> end;
  std::optional<std::filesystem::path> initial;
};

Keys tour_keys(Settings& settings);
Keys batch_keys(Settings& settings);

}  // namespace Atoll::tsp
