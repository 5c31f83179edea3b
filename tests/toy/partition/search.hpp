// Number partitioning: two piles of weights that differ as little as possible. This is the smallest whole
// problem, and the example of CONTRIBUTING.md.
#pragma once

#include <string_view>
#include <vector>

#include "engine/search.hpp"

namespace Atoll::partition {

using Weights = std::vector<Cost>;

// From a line of positive whole numbers. Throws InputError.
Weights parse_weights(std::string_view line);

// A genome has the pile of each weight, 0 or 1, and costs the piles' difference. This is the best of the
// genome and so many random changes to it.
Individual improve(const Weights& weights, Individual best, int tries, std::uint64_t seed,
                   std::int64_t generation);

// All in one pile.
Individual first_partition(const Weights& weights);

// Every rank takes the same steps.
class HillClimb : public Search {
 public:
  HillClimb(const Context& context, Weights weights, int tries)
      : context_(context), weights_(std::move(weights)), tries_(tries) {}

  double unit() const override { return 1; }
  bool initialise(const Interrupted& interrupted) override;
  Advance advance(std::int64_t generation, double seconds) override;
  std::vector<SearchStatus> status() override;
  Individual best() override { return best_; }
  std::uint64_t hash() override;
  Bytes save(int part) override;
  void load(int part, Bytes saved) override;

 private:
  Context context_;
  Weights weights_;
  int tries_;
  Individual best_;
};

}  // namespace Atoll::partition
