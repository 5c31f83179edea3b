#include "rank/measure.hpp"

#include <fmt/core.h>

#include "rank/checks.hpp"
#include "rank/evaluation.hpp"
#include "rank/fusion/fusion_model.hpp"
#include "rank/fusion/pool.hpp"

namespace Atoll {

std::vector<MetricValue> measure(const rank::Dataset& data, const std::vector<double>& scores,
                                 const std::vector<std::string>& metrics, rank::EmptyQueries empty) {
  if (std::ssize(scores) != data.rows)
    throw InputError(
        fmt::format("there are {} scores for {} rows; give one for each", scores.size(), data.rows));
  std::vector<rank::Metric> parsed =
      metrics.empty() ? rank::usual_metrics(data) : std::vector<rank::Metric>();
  for (const std::string& name : metrics) parsed.push_back(rank::checked_metric("metrics", name));
  const std::vector<double> values = evaluate(data, scores, parsed, {empty}, label_range(data));
  std::vector<MetricValue> named;
  for (std::size_t index = 0; index < parsed.size(); ++index)
    named.push_back({name_of(parsed[index]), values[index]});
  return named;
}

std::vector<MetricValue> measure(const rank::TrecTable& qrels, const rank::TrecTable& run,
                                 const std::vector<std::string>& metrics) {
  const rank::Dataset pool = rank::pool_runs({&run, 1}, &qrels);
  return measure(pool, predict(rank::single_run_model(pool, 1), pool, 1), metrics);
}

}  // namespace Atoll
