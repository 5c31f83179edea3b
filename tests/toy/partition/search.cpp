#include "tests/toy/partition/search.hpp"

#include <cstdlib>

#include "kernels/common/random.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace Atoll::partition {
namespace {

constexpr Cost kMaxWeight = Cost{1} << 40;

Individual scored(const Weights& weights, Bytes piles) {
  Cost difference = 0;
  for (std::size_t at = 0; at < weights.size(); ++at)
    difference += piles[at] == std::byte{0} ? weights[at] : -weights[at];
  return {std::abs(difference), std::move(piles)};
}

}  // namespace

Weights parse_weights(std::string_view line) {
  Weights weights;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    weights.push_back(parse_integer(word).value_or(0));
    if (weights.back() < 1 || weights.back() > kMaxWeight)
      throw InputError(quote(word) + " is no weight; give whole numbers from 1");
  }
  if (weights.empty()) throw InputError("there are no weights");
  return weights;
}

Individual first_partition(const Weights& weights) { return scored(weights, Bytes(weights.size())); }

Individual improve(const Weights& weights, Individual best, int tries, std::uint64_t seed,
                   std::int64_t generation) {
  Random random({seed, 0, generation}, 0, Purpose::kBreeding);
  for (int attempt = 0; attempt < tries; ++attempt) {
    Bytes piles = best.genome;
    do {
      piles[random.below(static_cast<int>(piles.size()))] ^= std::byte{1};
    } while (random.chance(0.75));
    if (Individual changed = scored(weights, std::move(piles)); changed.cost < best.cost)
      best = std::move(changed);
  }
  return best;
}

bool HillClimb::initialise(const Interrupted& /*interrupted*/) {
  best_ = first_partition(weights_);
  return true;
}

Advance HillClimb::advance(std::int64_t generation, double /*seconds*/) {
  best_ = improve(weights_, best_, tries_, context_.seed, generation);
  return Advance::kComplete;
}

std::vector<SearchStatus> HillClimb::status() {
  if (!context_.communicator.is_root()) return {};
  return {{.best = best_.cost,
           .mean = static_cast<double>(best_.cost),
           .evaluations = tries_,
           .converged = best_.cost <= 1}};
}

std::uint64_t HillClimb::hash() { return Hash().add(best_.genome).value(); }

Bytes HillClimb::save(int /*part*/) { return best_.genome; }

void HillClimb::load(int /*part*/, Bytes saved) {
  saved = context_.communicator.broadcast(std::move(saved));
  if (saved.size() != weights_.size()) throw RunError("the checkpoint holds a partition of other weights");
  best_ = scored(weights_, std::move(saved));
}

}  // namespace Atoll::partition
