// A data set's labels prepared for the scoring kernels: the queries whose order affects the metric, their
// quantised gains, and the metric's parameters.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/common/portable.hpp"
#include "kernels/rank/metric_spec.hpp"
#include "rank/metrics.hpp"

namespace Atoll::rank {

// Consecutive documents that are scored together: one query, or for accuracy any run of documents. A query
// whose aim has both a risk and a rate has a second block, for the secondary sum.
struct QueryBlock {
  int begin = 0;  // in Dataset::documents
  int size = 0;
  float gain_scale = 0;  // as in RowChunk
  float normaliser = 0;  // as in RowChunk
  int first_chunk = 0;   // the chunks in all earlier blocks
  float reference = 0;   // as in RowChunk
  std::size_t first_gain = 0;
  // For ScoringData only.
  int pivot = 0;        // the document, counted from `begin`, whose row is subtracted from every row
  float row_scale = 1;  // multiplies those differences

  int chunks() const { return divide_up(size, kChunkRows); }
};

// Whether the queries that score the same in any order get a block, to which the kernels add nothing.
enum class ConstantQueries { kDrop, kKeep };

class MetricData {
 public:
  // The data must outlive it. For accuracy, predictions are clamped to `predictable`.
  MetricData(const Dataset& data, const Metric& metric, EmptyQueries empty, LabelRange predictable,
             ConstantQueries constant_queries);
  MetricData(const MetricData&) = delete;
  MetricData& operator=(const MetricData&) = delete;

  const Dataset& data() const { return data_; }
  // False for accuracy.
  bool ranks() const { return spec_.algorithm != MetricAlgorithm::kAccuracy; }
  const MetricSpec& spec() const { return spec_; }
  const std::vector<QueryBlock>& query_blocks() const { return query_blocks_; }
  // False if every query scores the same in any order.
  bool depends_on_scores() const { return spec_.gain_mask != 0; }

  // The cost of the queries that score the same in any order. A genome's cost is this minus the kernels'
  // sums.
  Cost constant_cost() const { return constant_cost_; }
  // The aim's value is cost * unit() + offset(). The unit is negative, since evolution minimises cost.
  double unit() const { return unit_; }
  double offset() const { return offset_; }

  // Past the block's end, this gives padding.
  RowChunk chunk(const QueryBlock& block, int index) const;

  // Only for a ranking metric.
  std::uint32_t quantised_gain(const QueryBlock& block, int document) const {
    return quantised_gains_[block.first_gain + document];
  }
  // What the document would add to its query's metric in first place, which is up to 1 for a query of the
  // mean weight; for accuracy, its label.
  float regression_target(const QueryBlock& block, int document) const;

 protected:
  std::vector<QueryBlock>& mutable_query_blocks() { return query_blocks_; }

 private:
  void prepare_accuracy(LabelRange predictable);
  void set_ranking_spec(const Metric& metric);
  void make_query_blocks(const Metric& metric, const Grading& grading, ConstantQueries constant_queries);
  void quantise_gains(const Metric& metric, const Grading& grading, const Query& query, QueryBlock& block);
  double fixed_point_scale() const;
  void add_graded_block(const Query& query, std::span<const double> gains, std::size_t first_gain);
  void add_block(int begin, int size);

  const Dataset& data_;
  std::vector<QueryBlock> query_blocks_;
  std::vector<std::uint16_t> quantised_gains_;  // by document, and then likewise for second blocks
  std::vector<float> discounts_;
  MetricSpec spec_;
  Cost constant_cost_ = 0;
  double unit_ = 0;
  double offset_ = 0;
  double scale_ = 0;  // the fixed point of a value of 1 in a query of weight 1
  double mean_weight_ = 0;
};

}  // namespace Atoll::rank
