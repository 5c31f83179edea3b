// The sums down a ranked list that the metrics are made of. Each is its mean over all orders of the documents
// that tie, in closed form.
#pragma once

#include <functional>
#include <span>

namespace Atoll::rank {

class TiedRanking {
 public:
  using OfLabel = std::function<double(float label)>;

  // The labels are in the order of their scores. Without scores, none tie. Only the first `depth` ranks
  // count.
  TiedRanking(std::span<const float> labels, std::span<const double> scores, std::size_t depth)
      : labels_(labels), scores_(scores), depth_(depth) {}

  // Of value(label) times weight(rank), where ranks count from 0.
  double weighted_sum(const OfLabel& value, double (*weight)(int rank)) const;

  // Of the precision at each relevant document.
  double sum_of_precisions() const;

  // Of the first relevant document.
  double reciprocal_rank() const;

  // Of the document at which a user stops, who does so at each with the given probability.
  double expected_reciprocal_rank(const OfLabel& stop_probability) const;

 private:
  struct Tie {
    std::span<const float> labels;
    int first_rank;
    int ranks;  // that it fills within the depth
  };

  template <class Visit>
  void for_each_tie(const Visit& visit) const;

  std::span<const float> labels_;
  std::span<const double> scores_;
  std::size_t depth_;
};

}  // namespace Atoll::rank
