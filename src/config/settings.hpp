// All that a config can say, in typed form: the API's options, and the keys about files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "api/options.hpp"
#include "tsp/io/batch_reader.hpp"

namespace Atoll {

enum class ProblemKind { kTsp, kBatch, kRank, kFuse, kCustom };
enum class DistanceKind { kExact, kManhattan, kMaximum };

struct TspInput {
  std::optional<std::filesystem::path> file;
  std::optional<tsp::TableFormat> format;
  std::optional<std::string> columns;
  std::optional<char> decimal_mark;
  std::optional<DistanceKind> distance;
  // These become options once the instance is read. The cities are names, or numbers from 1.
  std::optional<std::string> start;
  std::optional<std::string> end;
  std::optional<std::filesystem::path> initial;
};

struct BatchFiles {
  std::vector<std::filesystem::path> input;
  std::optional<tsp::BatchFormat> format;
};

struct RankInput {
  std::optional<std::filesystem::path> train;
  std::optional<std::filesystem::path> valid;
  std::optional<std::filesystem::path> test;
  std::optional<std::string> label_column;
  std::optional<std::string> query_column;
  std::optional<std::string> ignore_columns;
  std::optional<std::filesystem::path> baseline;
};

struct FusionInput {
  std::optional<std::filesystem::path> qrels;
  std::vector<std::filesystem::path> runs;
  std::optional<std::filesystem::path> test_qrels;
  std::vector<std::filesystem::path> test_runs;
};

struct Settings {
  std::optional<ProblemKind> problem;
  Options options;
  std::optional<std::filesystem::path> output;
  double checkpoint_seconds = 300;
  TspInput tsp;
  BatchFiles batch;
  RankInput rank;
  FusionInput fuse;
  std::optional<std::filesystem::path> custom_file;
};

}  // namespace Atoll
