// The basis expansion that maps a document's raw features to a row of columns, one for each gene.
//
// Both kinds of model are linear in their genes, so one kernel scores them. A column is a standardised
// feature, or in an additive model a standardised ramp: the feature clamped between two adjacent knots.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "cluster/threads.hpp"
#include "rank/dataset.hpp"
#include "rank/model.hpp"
#include "rank/sparse_matrix.hpp"

namespace Atoll::rank {

// As many straight pieces of a curve as the smallest data sets support.
inline constexpr int kFewestPieces = 4;

// Keeps a genome that is made from a user's model finite in single precision, squared and summed.
inline constexpr double kMaxImportedGene = 1e14;

class Basis {
 public:
  // Columns that cannot matter are left out: constant ones, and when `ranking`, those that are constant
  // within every query. When not ranking, a last column of ones carries the bias. A curve has up to `pieces`
  // ramps, but that of a feature with query bases is one straight line.
  Basis(const Dataset& train, ModelKind kind, bool ranking, int threads, int pieces = kFewestPieces,
        const std::vector<int>& with_bases = {});

  int size() const { return static_cast<int>(features_.size()); }
  // Floats from one row or genome to the next.
  int stride() const;
  // Only when not ranking.
  int bias_column() const { return size() - 1; }

  // Writes the document's row of stride() values.
  void expand(const Dataset& data, const Document& document, float* row) const;
  // Appends to the open row of `output` the columns in which two documents' rows differ: `row`'s minus
  // `pivot`'s. Both are given by their raw features.
  void expand_difference(const SparseRow& row, const SparseRow& pivot, SparseMatrix& output) const;

  // The ids of the features that have a column, ascending.
  std::vector<int> used_features() const;
  Range columns_of(int feature) const { return {first_columns_[feature], first_columns_[feature + 1]}; }
  // Writes the genes that score by one raw feature alone, into a genome of zeros.
  void isolate(int feature, float sign, float* genome) const;

  // The model that gives the genome's scores from raw features. Sets only its kind, bias and terms, of which
  // none is all zero.
  Model to_model(std::span<const float> genome) const;
  // The genome whose terms rise as those of a linear or additive model do between the knots, without its
  // bias.
  std::vector<float> to_genome(const Model& model) const;

 private:
  // (clamp(feature, low, high) - centre) * scale
  struct Column {
    int feature = 0;
    float low = 0;
    float high = 0;
    float centre = 0;
    float scale = 1;
  };

  void add(const Column& column);
  float value_of(int column, float feature_value) const {
    return (std::min(std::max(feature_value, lows_[column]), highs_[column]) - centres_[column]) *
           scales_[column];
  }
  bool is_bias(int column) const { return lows_[column] == highs_[column]; }

  ModelKind kind_;
  std::map<int, double>
      line_reaches_;  // by feature whose curve is a line: how far that runs on either side of 0
  // The columns as a structure of arrays, so that expand() vectorises.
  std::vector<int> features_;
  std::vector<float> lows_;
  std::vector<float> highs_;
  std::vector<float> centres_;
  std::vector<float> scales_;
  std::vector<int> first_columns_;   // of each feature id, and the end
  std::vector<float> row_of_zeros_;  // the row of a document whose features are all 0
};

}  // namespace Atoll::rank
