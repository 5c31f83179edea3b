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
#include "rank/basis.hpp"
#include "rank/metrics.hpp"

namespace Atoll::rank {

// One query, or for accuracy any run of documents.
struct Heat {
  int begin = 0;
  int size = 0;
  int pivot = 0;    // the document that moves to the origin
  float scale = 1;  // of its rows
  float unit = 0;   // as in Quad
  float weight = 0;

  int quads() const { return divide_up(size, kQuad); }
};

class Lineup {
 public:
  // The data and the basis must outlive it. Accuracy predicts labels in the given range.
  Lineup(const Dataset& data, const Basis& basis, const Metric& metric, EmptyQueries empty,
         LabelRange predictable, int threads);
  Lineup(const Lineup&) = delete;
  Lineup& operator=(const Lineup&) = delete;

  const Dataset& data() const { return data_; }
  const Basis& basis() const { return basis_; }
  bool ranks() const { return rule_.method != Method::kExactLabels; }
  const Rule& rule() const { return rule_; }
  const std::vector<Heat>& heats() const { return heats_; }

  // A cost is settled_cost(), for the queries that score the same in any order, less the kernels' sums.
  Cost settled_cost() const { return settled_cost_; }
  // The metric's value of one unit of cost.
  double unit() const { return unit_; }

  // Past the heat's end these give padding.
  Quad quad(const Heat& heat, int index) const;
  void write_rows(const Heat& heat, int first, int count, float* rows) const;

  // What a document adds to its query's metric in first place, from 0 to 1; for accuracy, its label.
  float merit(const Heat& heat, int document) const;

 private:
  void line_up_labels(LabelRange predictable);
  void line_up_queries(const Metric& metric, EmptyQueries empty);
  void grade(const Query& query, const Metric& metric, float highest_label, Heat& heat);
  void set_rule(const Metric& metric);
  void frame(Heat& heat) const;

  const Dataset& data_;
  const Basis& basis_;
  std::vector<Heat> heats_;
  std::vector<std::uint16_t> grades_;
  std::vector<float> discounts_;
  Rule rule_;
  Cost settled_cost_ = 0;
  double unit_ = 0;
};

}  // namespace Atoll::rank
