// The options of rankers and of fusion, as engine/options.hpp describes options. Installed, and so C++17.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rank/model.hpp"

namespace Atoll {

namespace rank {
// How NDCG and MAP count a query whose labels are all 0. The other metrics count it as 0 unless it is
// skipped.
enum class EmptyQueries { kZero, kOne, kSkip };

// What a metric makes of documents with equal scores: its mean over all their orders, or one of those.
enum class Ties { kMean, kFileOrder, kWorstFirst };
}  // namespace rank

enum class RankStart { kRidge, kRandom };
enum class ChooseOn { kValid, kTrain };

struct RankOptions {
  rank::ModelKind model = rank::ModelKind::kLinear;
  std::string fitness = "ndcg@10";
  rank::EmptyQueries empty_queries = rank::EmptyQueries::kZero;
  RankStart start = RankStart::kRidge;
  std::optional<ChooseOn> choose;
  double holdout = 0.2;
  std::optional<std::int64_t> patience;
  double ridge = 1;
  double step = 0.5;
  std::optional<int> step_lengths;
  std::optional<double> pull;
  std::optional<double> shrink;
  std::optional<int> pieces = {};
  std::optional<std::string> formula = {};
  std::vector<Parameter> parameters = {};
  std::vector<std::string> increasing = {};  // features, by name or id
  std::vector<std::string> decreasing = {};
  std::optional<int> max_features = {};
  std::optional<int> folds = {};
  std::optional<rank::Gain> gain = {};
  std::optional<rank::Ties> ties = {};
  std::optional<double> risk = {};
  std::optional<std::string> secondary = {};  // a feature, by name or id
  std::optional<double> secondary_rate = {};
  std::optional<double> give_up = {};
  std::vector<double> position_bias = {};
};

enum class FusionMethod { kMinMax, kReciprocalRank };

struct FusionOptions {
  FusionMethod method = FusionMethod::kMinMax;
  std::optional<int> rank_constant;
};

}  // namespace Atoll
