// The figures of a ranking run's result, in double precision.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rank/training/split.hpp"

namespace Atoll::rank {

struct NamedPart {
  const char* name;
  const Dataset& data;
};

// Those that the data has, the training part first.
std::vector<NamedPart> parts_of(const RankingData& data);

std::vector<Metric> usual_metrics(const Dataset& data);

// Scores are indexed by Document::row.
PartMetrics measure(std::span<const double> scores, const NamedPart& part, const Split& split);
EvaluatedModel evaluated(Model model, const Split& split, int threads);

// The variance of the gain is taken to be `variance_factor` times that of independent queries.
Comparison compare(std::span<const double> scores, std::span<const double> reference_scores,
                   const NamedPart& part, const Split& split, double variance_factor = 1);

// As in "row 7 of test.csv and 2 more score NaN or an infinity". Empty if none does.
std::optional<std::string> describe_non_finite(std::span<const double> scores, const Dataset& data);

}  // namespace Atoll::rank
