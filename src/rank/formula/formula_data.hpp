// A data set prepared for the formula kernels: the program, each row's inputs, and the queries in segments.
#pragma once

#include <cstdint>
#include <vector>

#include "rank/formula/compiler.hpp"
#include "rank/scoring/metric_data.hpp"

namespace Atoll::rank {

// The cost of a candidate that gives any row NaN or an infinity. No other cost is positive.
inline constexpr Cost kInvalidCost = 1;

// One uniform of as many candidates as a CPU kernel's panel has, aligned as that requires.
struct alignas(64) UniformPanel {
  static constexpr int kCandidates = 32;
  float values[kCandidates];
};

class FormulaData : public MetricData {
 public:
  // The data must outlive it. For accuracy, predictions are clamped to `predictable`.
  FormulaData(const Dataset& data, const Expression& expression, int parameters, const Metric& metric,
              EmptyQueries empty, LabelRange predictable, int threads);

  int parameters() const { return parameters_; }

  // The root of an input that is fine, as rank/fine_features.hpp has it, and that could not be given query
  // bases.
  std::optional<int> blurred_input() const { return blurred_input_; }

  int uniforms() const { return parameters_ + static_cast<int>(program_.constants.size()); }
  // Its pointers are to host memory.
  FormulaTables tables() const;
  int blocks() const { return static_cast<int>(chunks_.size()) / kFormulaBlockChunks; }
  const std::vector<FormulaSegment>& segments() const { return segments_; }
  // For one candidate: of all segments, and of any one.
  std::size_t total_scratch_keys() const { return total_scratch_keys_; }
  std::size_t max_scratch_keys() const { return max_scratch_keys_; }

  // The uniforms of `count` candidates, indexed [uniform][candidate], with the candidates padded to whole
  // panels. A candidate is a value for each parameter.
  std::vector<UniformPanel> uniforms_of(const double* candidates, int count) const;
  // From the sum over all segments.
  Cost cost_of(std::uint64_t total) const;

 private:
  std::vector<int> make_segments();
  std::vector<std::vector<double>> query_bases(const Expression& expression);

  Program program_;
  std::optional<int> blurred_input_;
  int parameters_;
  std::vector<RowChunk> chunks_;
  std::vector<InputBlock> inputs_;
  std::vector<FormulaSegment> segments_;
  std::size_t total_scratch_keys_ = 0;
  std::size_t max_scratch_keys_ = 0;
};

}  // namespace Atoll::rank
