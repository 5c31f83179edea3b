// Student's paired t-test of two rankers on the same queries.
#pragma once

#include <span>

#include "rank/metrics.hpp"

namespace Atoll::rank {

inline constexpr double kConfidence = 0.95;

// All but the gain are NaN for one query, or where one has nearly all the weight.
struct PairedTest {
  double gain = 0;  // of the first ranker's mean over the second's
  double standard_error = 0;
  double margin = 0;   // half the width of the confidence interval
  double p_value = 1;  // two-sided
};

// Of the mean over the queries. NaN for fewer than two.
double standard_error(std::span<const QueryValue> values);

// Queries that are not independent make the variance `variance_factor` times as large.
PairedTest paired_test(std::span<const QueryValue> first, std::span<const QueryValue> second,
                       double variance_factor = 1);

}  // namespace Atoll::rank
