// The metrics of any scores, in memory. This header is installed, and so C++17.
#pragma once

#include <string>
#include <vector>

#include "rank/solve.hpp"
#include "rank/trec.hpp"

namespace Atoll {

// Metrics are named as for rank.fitness, and without names they are the usual five. Both throw InputError.

// There is a score for each row. Tied ones keep the rows' order.
std::vector<MetricValue> measure(const rank::Dataset& data, const std::vector<double>& scores,
                                 const std::vector<std::string>& metrics = {},
                                 rank::EmptyQueries empty = rank::EmptyQueries::kZero);

// By the conventions of trec_eval.
std::vector<MetricValue> measure(const rank::TrecTable& qrels, const rank::TrecTable& run,
                                 const std::vector<std::string>& metrics = {});

}  // namespace Atoll
