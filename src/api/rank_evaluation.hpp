// The figures of a ranking run's result, in double precision.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/rank_split.hpp"

namespace Atoll {

struct NamedPart {
  const char* name;
  const rank::Dataset& data;
};

// Those that the data has, the training part first.
std::vector<NamedPart> parts_of(const RankingData& data);

std::vector<rank::Metric> usual_metrics(const rank::Dataset& data);

// Scores are indexed by Document::row.
PartMetrics measure(std::span<const double> scores, const NamedPart& part, const RankTask& task,
                    rank::Ties ties = rank::Ties::kFileOrder);
EvaluatedModel evaluated(rank::Model model, const RankTask& task, int threads,
                         rank::Ties ties = rank::Ties::kFileOrder);

Comparison compare(std::span<const double> scores, std::span<const double> reference_scores,
                   const NamedPart& part, const RankTask& task);

// As in "row 7 of test.csv and 2 more score NaN or an infinity". Empty if none does.
std::optional<std::string> describe_non_finite(std::span<const double> scores, const rank::Dataset& data);

}  // namespace Atoll
