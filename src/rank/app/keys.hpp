// What the keys of ranking and of fusion say.
#pragma once

#include "all_options.hpp"
#include "app/config/keys.hpp"

namespace Atoll::rank {

struct Settings {
  Options options;
  std::optional<std::filesystem::path> baseline;

  std::optional<std::filesystem::path> train;
  std::optional<std::filesystem::path> valid;
  std::optional<std::filesystem::path> test;
  std::optional<std::string> label_column;
  std::optional<std::string> query_column;
  std::optional<std::string> ignore_columns;
  std::optional<std::string> weight_column;
  std::optional<std::string> position_column;
  std::optional<std::string> impressions_column;

  // Of a fusion.
  std::optional<std::filesystem::path> qrels;
  std::vector<std::filesystem::path> runs;
  std::optional<std::filesystem::path> test_qrels;
  std::vector<std::filesystem::path> test_runs;
};

inline const Choices<EmptyQueries> kEmptyQueryNames{
    {"zero", EmptyQueries::kZero}, {"one", EmptyQueries::kOne}, {"skip", EmptyQueries::kSkip}};
inline const Choices<Gain> kGainNames{{"exponential", Gain::kExponential}, {"linear", Gain::kLinear}};
inline const Choices<Ties> kTieNames{
    {"mean", Ties::kMean}, {"file", Ties::kFileOrder}, {"worst", Ties::kWorstFirst}};

Keys ranker_keys(Settings& settings);
Keys fusion_keys(Settings& settings);

}  // namespace Atoll::rank
