// The metrics of any scores, in memory. This header is installed, and so C++17.
#pragma once

#include <string>
#include <vector>

#include "rank/solve.hpp"
#include "rank/trec.hpp"

namespace Atoll {

// Metrics are named as for rank.fitness, and without names they are the usual five. Of the options, they read
// `accept`, rank.gain, rank.ties and rank.empty_queries. Both throw InputError.

// There is a score for each row.
std::vector<MetricValue> measure(const rank::Dataset& data, const std::vector<double>& scores,
                                 const std::vector<std::string>& metrics = {}, const Options& options = {});

// By the conventions of trec_eval, unless the options say otherwise.
std::vector<MetricValue> measure(const rank::TrecTable& qrels, const rank::TrecTable& run,
                                 const std::vector<std::string>& metrics = {}, const Options& options = {});

namespace rank {

// What those two measure: checked data with its gain, and a score for each row.
struct ScoredData {
  Dataset data;
  std::vector<double> scores;
};
ScoredData scored_data(Dataset data, std::vector<double> scores, const Options& options);
ScoredData scored_data(const TrecTable& qrels, const TrecTable& run, const Options& options);

}  // namespace rank
}  // namespace Atoll
