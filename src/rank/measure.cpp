#include "rank/measure.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "rank/checks.hpp"
#include "rank/data_checks.hpp"
#include "rank/documents.hpp"
#include "rank/evaluation.hpp"
#include "rank/fusion/run_checks.hpp"

namespace Atoll {
namespace {

std::vector<MetricValue> metric_values(const rank::ScoredData& scored, const std::vector<std::string>& names,
                                       const RankOptions& options) {
  const auto& [data, scores] = scored;
  std::vector<rank::Metric> metrics = names.empty() ? rank::usual_metrics(data) : std::vector<rank::Metric>();
  for (const std::string& name : names) metrics.push_back(rank::checked_metric("metrics", name));
  const std::vector<double> values =
      evaluate(data, scores, metrics, {options.empty_queries, options.ties}, label_range(data));
  std::vector<MetricValue> named;
  for (std::size_t index = 0; index < metrics.size(); ++index)
    named.push_back({name_of(metrics[index]), values[index]});
  return named;
}

}  // namespace

rank::ScoredData rank::scored_data(Dataset data, std::vector<double> scores, const Options& options) {
  if (std::ssize(scores) != data.rows)
    throw InputError(
        fmt::format("there are {} scores for {} rows; give one for each", scores.size(), data.rows));
  check_counts(data, options.rank.gain, options.data_checks());
  data.gain = options.rank.gain.value_or(data.gain);
  return {std::move(data), std::move(scores)};
}

// The run's own scores, since the pool's are rounded and would tie where these do not.
rank::ScoredData rank::scored_data(const TrecTable& qrels, const TrecTable& run, const Options& options) {
  Dataset pool = checked_pool({&run, 1}, qrels, options.data_checks());
  std::unordered_map<std::string_view, const TrecQuery*> lists;
  for (const TrecQuery& list : run.queries) lists[list.name] = &list;
  std::vector<double> scores(pool.rows);
  for (const Query& query : pool.queries) {
    std::unordered_map<std::string_view, double> by_name;
    for (const auto& [name, score] : lists.at(query.name)->documents) by_name[name] = score;
    for (const Document& document : documents_of(pool, query))
      scores[document.row] = by_name.at(pool.document_names->at(document.row));
  }
  return scored_data(std::move(pool), std::move(scores), options);
}

std::vector<MetricValue> measure(const rank::Dataset& data, const std::vector<double>& scores,
                                 const std::vector<std::string>& metrics, const Options& options) {
  return metric_values(rank::scored_data(data, scores, options), metrics, options.rank);
}

std::vector<MetricValue> measure(const rank::TrecTable& qrels, const rank::TrecTable& run,
                                 const std::vector<std::string>& metrics, const Options& options) {
  return metric_values(rank::scored_data(qrels, run, options), metrics, options.rank);
}

}  // namespace Atoll
