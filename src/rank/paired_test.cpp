#include "rank/paired_test.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>
#include <limits>
#include <vector>

namespace Atoll::rank {

constexpr double kFewestQueries = 1.5;

PairedTest paired_test(std::span<const QueryValue> first, std::span<const QueryValue> second,
                       double variance_factor) {
  std::vector<QueryValue> differences;
  QueryValue total;
  double squared_weights = 0;
  for (std::size_t query = 0; query < first.size(); ++query) {
    const double weight = first[query].weight;
    if (weight == 0) continue;
    differences.push_back({first[query].sum - second[query].sum, weight});
    total = {total.sum + differences.back().sum, total.weight + weight};
    squared_weights += weight * weight;
  }
  const double gain = differences.empty() ? 0 : total.mean();
  // So many queries of equal weight would tell as much.
  const double queries = total.weight * total.weight / squared_weights;
  if (constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN(); !(queries >= kFewestQueries))
    return {gain, kUnknown, kUnknown, kUnknown};

  // A query pulls the mean towards itself by its share of the weight, which hides as much of its variance.
  double squares = 0;
  for (const auto& [sum, weight] : differences)
    squares += std::pow(sum - weight * gain, 2) / (1 - weight / total.weight);
  const double standard_error = std::sqrt(variance_factor * squares) / total.weight;
  if (standard_error == 0) return {gain, 0, 0, gain == 0 ? 1.0 : 0.0};
  const boost::math::students_t distribution(queries - 1);
  return {gain, standard_error, standard_error * quantile(distribution, (1 + kConfidence) / 2),
          2 * cdf(distribution, -std::abs(gain) / standard_error)};
}

double standard_error(std::span<const QueryValue> values) {
  return paired_test(values, std::vector<QueryValue>(values.size())).standard_error;
}

}  // namespace Atoll::rank
