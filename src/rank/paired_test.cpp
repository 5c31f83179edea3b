#include "rank/paired_test.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace Atoll::rank {

PairedTest paired_test(std::span<const QueryValue> first, std::span<const QueryValue> second,
                       double variance_factor) {
  std::vector<double> differences;
  double total_weight = 0;
  for (std::size_t query = 0; query < first.size(); ++query) {
    if (first[query].weight == 0) continue;
    differences.push_back(first[query].sum - second[query].sum);
    total_weight += first[query].weight;
  }
  const auto queries = static_cast<double>(differences.size());
  const double total = std::accumulate(differences.begin(), differences.end(), 0.0);
  const double gain = total / std::max(total_weight, 1.0);
  if (constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN(); queries < 2)
    return {gain, kUnknown, kUnknown, kUnknown};

  double squares = 0;
  for (const double difference : differences) squares += std::pow(difference - total / queries, 2);
  const double standard_error = std::sqrt(variance_factor * squares / (queries - 1) * queries) / total_weight;
  if (standard_error == 0) return {gain, 0, 0, gain == 0 ? 1.0 : 0.0};
  const boost::math::students_t distribution(queries - 1);
  return {gain, standard_error, standard_error * quantile(distribution, (1 + kConfidence) / 2),
          2 * cdf(distribution, -std::abs(gain) / standard_error)};
}

double standard_error(std::span<const QueryValue> values) {
  return paired_test(values, std::vector<QueryValue>(values.size())).standard_error;
}

}  // namespace Atoll::rank
