// A data set as the kernels see it: the queries whose order matters, their grades, and the rule of the
// metric.
//
// Rows are made on demand and never stored. A ranking does not change when a query's rows are shifted or
// scaled together, so each query is moved next to the origin and stretched to the range that the kernels
// resolve best.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/common/portable.hpp"
#include "kernels/rank/quad.hpp"
#include "rank/metrics.hpp"
#include "rank/scoring/basis.hpp"

namespace Atoll::rank {

// One query, or for accuracy any run of documents.
struct QueryBlock {
  int begin = 0;
  int size = 0;
  int pivot = 0;    // the document that moves to the origin
  float scale = 1;  // of its rows
  float unit = 0;   // as in Quad
  float weight = 0;

  int quads() const { return divide_up(size, kQuad); }
};

class ScoringData {
 public:
  // The data and the basis must outlive it. Accuracy predicts labels in the given range.
  ScoringData(const Dataset& data, const Basis& basis, const Metric& metric, EmptyQueries empty,
              LabelRange predictable, int threads);
  ScoringData(const ScoringData&) = delete;
  ScoringData& operator=(const ScoringData&) = delete;

  const Dataset& data() const { return data_; }
  const Basis& basis() const { return basis_; }
  bool ranks() const { return rule_.method != Method::kExactLabels; }
  const Rule& rule() const { return rule_; }
  const std::vector<QueryBlock>& query_blocks() const { return query_blocks_; }

  // A cost is settled_cost(), for the queries that score the same in any order, less the kernels' sums.
  Cost settled_cost() const { return settled_cost_; }
  // The metric's value of one unit of cost.
  double unit() const { return unit_; }

  // Past the heat's end these give padding.
  Quad quad(const QueryBlock& heat, int index) const;
  void write_rows(const QueryBlock& heat, int first, int count, float* rows) const;

  // What a document adds to its query's metric in first place, from 0 to 1; for accuracy, its label.
  float merit(const QueryBlock& heat, int document) const;

 private:
  void line_up_labels(LabelRange predictable);
  void line_up_queries(const Metric& metric, EmptyQueries empty);
  void grade(const Query& query, const Metric& metric, float highest_label, QueryBlock& heat);
  void set_rule(const Metric& metric);
  void frame(QueryBlock& heat) const;

  const Dataset& data_;
  const Basis& basis_;
  std::vector<QueryBlock> query_blocks_;
  std::vector<std::uint16_t> grades_;
  std::vector<float> discounts_;
  Rule rule_;
  Cost settled_cost_ = 0;
  double unit_ = 0;
};

}  // namespace Atoll::rank
