#include "rank/formula/formula_data.hpp"

#include <algorithm>

#include "cluster/threads.hpp"
#include "kernels/rank/accumulators.hpp"
#include "rank/documents.hpp"
#include "rank/fine_features.hpp"

namespace Atoll::rank {
namespace {

// A segment ends with the query that reaches this many chunks. Its inputs then stay in a core's first-level
// cache, and even a small data set has enough segments to fill a GPU.
constexpr int kSegmentChunks = 32;

}  // namespace

// Queries whose order cannot matter are scored too, since a formula must be finite on all rows.
FormulaData::FormulaData(const Dataset& data, const Expression& expression, int parameters,
                         const Metric& metric, EmptyQueries empty, LabelRange predictable, int threads)
    : MetricData(data, metric, empty, predictable, ConstantQueries::kKeep),
      program_(compile(expression, parameters)),
      parameters_(parameters) {
  const std::vector<int> document_of_row = make_segments();
  const std::size_t inputs = program_.inputs.size();
  inputs_.resize(blocks() * inputs);
  const std::vector<std::vector<double>> bases = query_bases(expression);
  in_parallel(threads, [&](int thread) {
    Evaluator evaluator(expression, {});
    const Range mine = block_range(blocks(), threads, thread);
    for (std::size_t row = std::size_t(mine.begin) * kFormulaBlockRows;
         row < std::size_t(mine.end) * kFormulaBlockRows; ++row) {
      const Document& document = data.documents[document_of_row[row]];
      for (std::size_t input = 0; input < inputs; ++input) {
        InputBlock& block = inputs_[row / kFormulaBlockRows * inputs + input];
        block.chunks[row % kFormulaBlockRows / kChunkRows].values[row % kChunkRows] =
            static_cast<float>(evaluator.value_of(program_.inputs[input], data, document) -
                               (bases[input].empty() ? 0 : bases[input][document.row]));
      }
    }
  });
}

// Indexed [input][Document::row], and empty for an input that needs none.
std::vector<std::vector<double>> FormulaData::query_bases(const Expression& expression) {
  std::vector<std::vector<double>> bases(program_.inputs.size());
  Evaluator evaluator(expression, {});
  for (std::size_t input = 0; input < bases.size() && data().offsets; ++input) {
    const auto value_of = [&](const Document& document) {
      return evaluator.value_of(program_.inputs[input], data(), document);
    };
    if (!are_fine(data(), value_of)) continue;
    if (!ranks() || !program_.is_linear_in[input]) {
      blurred_input_ = program_.inputs[input];
      continue;
    }
    bases[input].resize(data().rows);
    for (const Query& query : data().queries) {
      const double base = query_base(documents_of(data(), query), value_of);
      for (const Document& document : documents_of(data(), query)) bases[input][document.row] = base;
    }
  }
  return bases;
}

// Returns each row's place in Dataset::documents. A padding row repeats the one before, and so is no less
// finite.
std::vector<int> FormulaData::make_segments() {
  std::vector<int> document_of_row;
  for (auto next = query_blocks().begin(); next != query_blocks().end();) {
    FormulaSegment& segment = segments_.emplace_back(FormulaSegment{blocks(), 0, total_scratch_keys_});
    int longest = 0;
    for (; next != query_blocks().end() && segment.chunks < kSegmentChunks; ++next) {
      for (int index = 0; index < next->chunks(); ++index) chunks_.push_back(chunk(*next, index));
      for (int row = 0; row < next->chunks() * kChunkRows; ++row)
        document_of_row.push_back(next->begin + std::min(row, next->size - 1));
      segment.chunks += next->chunks();
      longest = std::max(longest, next->chunks());
    }
    chunks_.resize(round_up<std::size_t>(chunks_.size(), kFormulaBlockChunks));
    document_of_row.resize(chunks_.size() * kChunkRows, int{document_of_row.back()});
    total_scratch_keys_ += scratch_keys(spec().algorithm, longest);
    max_scratch_keys_ = std::max(max_scratch_keys_, scratch_keys(spec().algorithm, longest));
  }
  return document_of_row;
}

FormulaTables FormulaData::tables() const {
  return {.metric = spec(),
          .program = program_.instructions.data(),
          .instructions = static_cast<int>(program_.instructions.size()),
          .inputs = inputs_.data(),
          .inputs_per_block = static_cast<int>(program_.inputs.size()),
          .chunks = chunks_.data()};
}

std::vector<UniformPanel> FormulaData::uniforms_of(const double* candidates, int count) const {
  constexpr int kWidth = UniformPanel::kCandidates;
  const std::size_t panels = divide_up(count, kWidth);
  std::vector<UniformPanel> packed(uniforms() * panels);
  for (int uniform = 0; uniform < uniforms(); ++uniform) {
    for (int candidate = 0; candidate < count; ++candidate) {
      packed[uniform * panels + candidate / kWidth].values[candidate % kWidth] =
          uniform < parameters_
              ? static_cast<float>(candidates[std::size_t(candidate) * parameters_ + uniform])
              : program_.constants[uniform - parameters_];
    }
  }
  return packed;
}

Cost FormulaData::cost_of(std::uint64_t total) const {
  return (total & kInvalidTotal) != 0 ? kInvalidCost : constant_cost() - static_cast<Cost>(total);
}

}  // namespace Atoll::rank
