#include "rank/aim.hpp"

#include <algorithm>

#include "rank/documents.hpp"

namespace Atoll::rank {
namespace {

double secondary_sum(const Dataset& data, const Query& query, std::span<const double> scores, int depth) {
  const std::vector<Document> order = ranked(documents_of(data, query), scores);
  const auto size = static_cast<int>(order.size());
  double sum = 0;
  for (int first = 0, end = 0; first < std::min(depth, size); first = end) {
    double values = 0;
    double discounts = 0;
    for (; end < size && scores[order[end].row] == scores[order[first].row]; ++end) {
      values += secondary_value(data, order[end]);
      discounts += end < depth ? discount(end) : 0;
    }
    sum += values / (end - first) * discounts;
  }
  return sum;
}

}  // namespace

double total_discount(int results) {
  double total = 0;
  for (int rank = 0; rank < results; ++rank) total += discount(rank);
  return total;
}

double mean_secondary(const Dataset& data, std::span<const double> scores, int depth) {
  QueryValue total;
  for (const Query& query : data.queries)
    total = {total.sum + query.weight * secondary_sum(data, query, scores, depth),
             total.weight + query.weight};
  return total.weight > 0 ? total.mean() : 0;
}

double aim_value(const Dataset& data, std::span<const double> scores, const Metric& fitness,
                 const Convention& convention, LabelRange predictable) {
  const Aim& aim = data.aim;
  if (aim.risk == 0 && aim.rate == 0)
    return evaluate(data, scores, {&fitness, 1}, convention, predictable).front();
  const std::vector<QueryValue> values = evaluate_queries(data, scores, fitness, convention, predictable);
  QueryValue total;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto [sum, weight] = values[index];
    const Query& query = data.queries[index];
    total.sum += sum - aim.risk * std::max(weight * query.reference - sum, 0.0);
    if (aim.rate > 0) total.sum += weight * aim.rate * secondary_sum(data, query, scores, fitness.depth);
    total.weight += weight;
  }
  return total.weight > 0 ? total.mean() : 0;
}

void set_references(Dataset& data, std::span<const double> scores, const Metric& fitness,
                    EmptyQueries empty) {
  const std::vector<QueryValue> values = evaluate_queries(data, scores, fitness, {empty}, {});
  for (std::size_t index = 0; index < values.size(); ++index)
    data.queries[index].reference = values[index].weight > 0 ? values[index].mean() : 0;
}

double even_rate(const Dataset& data, const Metric& fitness, EmptyQueries empty) {
  const std::vector<double> all_tied(data.rows);
  std::vector<double> labels(data.rows);
  std::vector<double> values(data.rows);
  for (const Document& document : data.documents) {
    labels[document.row] = document.label;
    values[document.row] = secondary_value(data, document);
  }
  const auto fitness_of = [&](const std::vector<double>& scores) {
    return evaluate(data, scores, {&fitness, 1}, {empty, Ties::kMean}, {}).front();
  };
  const double most = mean_secondary(data, values, fitness.depth);
  const double reach = most - mean_secondary(data, all_tied, fitness.depth);
  return reach > 0 ? (fitness_of(labels) - fitness_of(all_tied)) / reach : 0;
}

}  // namespace Atoll::rank
