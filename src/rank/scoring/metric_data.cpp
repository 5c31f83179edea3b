#include "rank/scoring/metric_data.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "rank/aim.hpp"
#include "rank/documents.hpp"

namespace Atoll::rank {
namespace {

// The most that any query adds, in fixed point: coarse enough that single precision reaches it exactly.
constexpr double kFixedPointOne = 1 << 20;
// For accuracy. Short blocks divide evenly among threads and GPU segments.
constexpr int kAccuracyBlockRows = 64;
static_assert(kAccuracyBlockRows % kChunkRows == 0, "only the last block has padding");

// The gain and the discount in MetricSpec's formula.
double kernel_gain(Measure measure, float label, const Grading& grading) {
  if (measure == Measure::kNdcg) return gain(label, grading.gain);
  if (measure == Measure::kErr) return stop_probability(label, grading.max_label);
  return is_relevant(label) ? 1 : 0;
}

double kernel_discount(Measure measure, int rank) {
  if (measure == Measure::kNdcg) return discount(rank);
  if (measure == Measure::kPrecision || measure == Measure::kRecall) return 1;
  return 1.0 / (rank + 1);
}

MetricAlgorithm algorithm_for(int depth) {
  if (depth <= kSmallTopK) return MetricAlgorithm::kSmallTopK;
  if (depth <= kLargeTopK) return MetricAlgorithm::kLargeTopK;
  return MetricAlgorithm::kFullSort;
}

// What a query's discounted sum is divided by. `gains` are those of all its judged documents.
double metric_divisor(const Metric& metric, std::span<const double> gains) {
  if (metric.measure == Measure::kPrecision) return metric.depth;
  if (metric.measure == Measure::kMap || metric.measure == Measure::kRecall)
    return static_cast<double>(std::ranges::count(gains, 1));
  if (metric.measure != Measure::kNdcg) return 1;
  std::vector<double> ideal(std::min<std::size_t>(gains.size(), metric.depth));
  std::ranges::partial_sort_copy(gains, ideal, std::greater());
  double ideal_dcg = 0;
  for (int rank = 0; rank < std::ssize(ideal); ++rank) ideal_dcg += ideal[rank] * discount(rank);
  return ideal_dcg;
}

double least_secondary(const Dataset& data, const Query& query) {
  const auto value_of = [&](const Document& document) { return secondary_value(data, document); };
  return value_of(std::ranges::min(documents_of(data, query), {}, value_of));
}

// What each document adds to the aim in first place, beyond the query's least.
std::vector<double> secondary_gains(const Dataset& data, const Query& query) {
  const double least = least_secondary(data, query);
  std::vector<double> gains(query.size());
  std::ranges::transform(documents_of(data, query), gains.begin(), [&](const Document& document) {
    return data.aim.rate * (secondary_value(data, document) - least);
  });
  return gains;
}

// NDCG is a discounted sum too, so without a risk one block can hold both.
void add_ndcg_shares(std::vector<double>& gains, std::span<const float> labels, const Metric& metric,
                     const Grading& grading) {
  std::vector<double> own(labels.size());
  std::ranges::transform(labels, own.begin(), [&](float label) { return gain(label, grading.gain); });
  const double ideal = metric_divisor(metric, own);
  for (std::size_t document = 0; document < gains.size(); ++document)
    gains[document] += own[document] / ideal;
}

}  // namespace

MetricData::MetricData(const Dataset& data, const Metric& metric, EmptyQueries empty, LabelRange predictable,
                       ConstantQueries constant_queries)
    : data_(data) {
  if (!metric.ranks()) {
    prepare_accuracy(predictable);
    return;
  }
  set_ranking_spec(metric);
  make_query_blocks(metric, {empty, label_range(data).highest, data.gain}, constant_queries);
  spec_.gain_mask = std::bit_ceil(std::ranges::max(quantised_gains_) + 1U) - 1;
}

void MetricData::add_block(int begin, int size) {
  const int first_chunk =
      query_blocks_.empty() ? 0 : query_blocks_.back().first_chunk + query_blocks_.back().chunks();
  query_blocks_.push_back(
      {.begin = begin, .size = size, .first_chunk = first_chunk, .first_gain = std::size_t(begin)});
}

void MetricData::prepare_accuracy(LabelRange predictable) {
  spec_.algorithm = MetricAlgorithm::kAccuracy;
  spec_.min_label = std::round(predictable.lowest);
  spec_.max_label = std::round(predictable.highest);
  for (int begin = 0; begin < data_.size(); begin += kAccuracyBlockRows) {
    add_block(begin, std::min(kAccuracyBlockRows, data_.size() - begin));
  }
  unit_ = -1.0 / data_.size();
}

void MetricData::set_ranking_spec(const Metric& metric) {
  const int longest = std::ranges::max(data_.queries, {}, &Query::size).size();
  const int depth = metric.depth > 0 ? std::min(metric.depth, longest) : longest;
  for (int rank = 0; rank < depth; ++rank) {
    discounts_.push_back(static_cast<float>(kernel_discount(metric.measure, rank)));
  }
  spec_.algorithm = algorithm_for(depth);
  spec_.depth = depth;
  spec_.discounts = discounts_.data();
  std::copy_n(discounts_.begin(), std::min(depth, kLargeTopK), spec_.top_discounts);
  spec_.cascade = metric.measure == Measure::kErr || metric.measure == Measure::kMrr ? 1 : 0;
  spec_.cumulative = metric.measure == Measure::kMap ? 1 : 0;
  spec_.risk = static_cast<float>(data_.aim.risk);
}

double MetricData::fixed_point_scale() const {
  const Aim& aim = data_.aim;
  const double discounts = total_discount(static_cast<int>(spec_.depth));
  double most = 0;
  for (const Query& query : data_.queries) {
    const double spread = aim.rate > 0 ? std::ranges::max(secondary_gains(data_, query)) : 0;
    most = std::max(most, query.weight * (1 + aim.risk + spread * discounts));
  }
  return most > 0 ? kFixedPointOne / most : 1;
}

// A kernel adds value + risk * min(value, reference), which is the aim's term plus risk * reference.
void MetricData::make_query_blocks(const Metric& metric, const Grading& grading,
                                   ConstantQueries constant_queries) {
  const auto gain_of = [&](float label) { return kernel_gain(metric.measure, label, grading); };
  const Aim& aim = data_.aim;
  const bool has_second_blocks = aim.risk > 0 && aim.rate > 0;
  quantised_gains_.resize(data_.documents.size() * (has_second_blocks ? 2 : 1));
  scale_ = fixed_point_scale();
  std::vector<float> labels;
  double total_weight = 0;
  for (const Query& query : data_.queries) {
    labels.clear();
    for (const Document& document : documents_of(data_, query)) labels.push_back(document.label);
    const auto [worst, best] = std::ranges::minmax(labels);
    labels.insert(labels.end(), query.unretrieved.begin(), query.unretrieved.end());
    const std::optional<double> value_in_file_order = query_metric(metric, labels, query.size(), grading);
    const double weight = value_in_file_order ? query.weight : 0;
    const bool is_constant = gain_of(worst) == gain_of(best) || weight == 0;
    const bool has_secondary = aim.rate > 0 && weight > 0;
    total_weight += weight;
    offset_ -= weight * aim.risk * query.reference;

    std::vector<double> gains = has_secondary ? secondary_gains(data_, query) : std::vector<double>();
    if (is_constant) {
      const double value = value_in_file_order.value_or(0);
      constant_cost_ -= std::llround(weight * scale_ * (value + aim.risk * std::min(value, query.reference)));
      if (constant_queries == ConstantQueries::kKeep && !has_secondary) add_block(query.begin, query.size());
    } else if (has_secondary && !has_second_blocks) {
      add_ndcg_shares(gains, labels, metric, grading);
    } else {
      add_block(query.begin, query.size());
      quantise_gains(metric, grading, query, query_blocks_.back());
    }
    if (!has_secondary) continue;
    add_graded_block(query, gains, query.begin + (has_second_blocks ? data_.documents.size() : 0));
    offset_ += weight * aim.rate * least_secondary(data_, query) *
               total_discount(std::min<int>(query.size(), spec_.depth));
  }
  if (total_weight == 0) total_weight = 1;
  unit_ = -1 / (scale_ * total_weight);
  offset_ /= total_weight;
  for (const Query& query : data_.queries) mean_weight_ += query.weight;
  mean_weight_ /= static_cast<double>(data_.queries.size());
}

// Its value is the discounted sum of these gains, which are rounded to a 511th of the highest.
void MetricData::add_graded_block(const Query& query, std::span<const double> gains, std::size_t first_gain) {
  add_block(query.begin, query.size());
  const double quantum = std::ranges::max(gains) / kMaxQuantisedGain;
  QueryBlock& block = query_blocks_.back();
  block.first_gain = first_gain;
  block.gain_scale = 1;
  block.normaliser = static_cast<float>(scale_ * query.weight * quantum);
  for (std::size_t document = 0; document < gains.size() && quantum > 0; ++document)
    quantised_gains_[first_gain + document] =
        static_cast<std::uint16_t>(std::lround(gains[document] / quantum));
}

// The gains of integer labels up to 9 are small multiples of label 1's, and so exact. Other gains are rounded
// to a 511th of the query's highest.
void MetricData::quantise_gains(const Metric& metric, const Grading& grading, const Query& query,
                                QueryBlock& block) {
  const auto documents = std::span(data_.documents).subspan(block.begin, block.size);
  const auto gain_of = [&](float label) { return kernel_gain(metric.measure, label, grading); };
  const auto is_multiple = [&](const Document& document) {
    return std::fmod(gain_of(document.label), gain_of(1)) == 0;
  };
  const double max_gain = gain_of(std::ranges::max(documents, {}, &Document::label).label);
  const bool exact =
      max_gain <= gain_of(1) * kMaxQuantisedGain && std::ranges::all_of(documents, is_multiple);
  const double quantum = exact ? gain_of(1) : max_gain / kMaxQuantisedGain;

  const auto gains = std::span(quantised_gains_).subspan(block.begin, block.size);
  std::ranges::transform(documents, gains.begin(), [&](const Document& document) {
    return static_cast<std::uint16_t>(std::lround(gain_of(document.label) / quantum));
  });
  std::vector<double> judged(gains.begin(), gains.end());
  for (const float label : query.unretrieved) judged.push_back(gain_of(label) / quantum);
  // In NDCG the quantum cancels against the ideal DCG's.
  block.gain_scale = metric.measure == Measure::kNdcg ? 1 : static_cast<float>(quantum);
  block.normaliser = static_cast<float>(scale_ * query.weight / metric_divisor(metric, judged));
  block.reference = static_cast<float>(scale_ * query.weight * query.reference);
}

RowChunk MetricData::chunk(const QueryBlock& block, int index) const {
  RowChunk chunk{.gain_scale = block.gain_scale,
                 .normaliser = block.normaliser,
                 .ends_query = index + 1 == block.chunks(),
                 .reference = block.reference};
  for (int i = 0; i < kChunkRows; ++i) {
    const int document = block.begin + index * kChunkRows + i;
    const bool is_padding = document >= block.begin + block.size;
    if (ranks()) {
      chunk.tags[i] = is_padding ? kPaddingTag : gain_tag(quantised_gain(block, document - block.begin));
    } else {
      const float label = is_padding ? kPaddingLabel : data_.documents[document].label;
      chunk.tags[i] = std::bit_cast<std::uint32_t>(label);
    }
  }
  return chunk;
}

float MetricData::regression_target(const QueryBlock& block, int document) const {
  if (!ranks()) return data_.documents[block.begin + document].label;
  const double document_gain = quantised_gain(block, document) * double{block.gain_scale};
  return static_cast<float>(document_gain * block.normaliser / (scale_ * mean_weight_));
}

}  // namespace Atoll::rank
