#include "vrp/generation.hpp"

#include <algorithm>
#include <utility>

#include "cluster/blocks.hpp"

namespace Atoll::vrp {
namespace {

struct SharedOutcome {
  int member;
  int region;  // among the member's
  Outcome outcome;
};

}  // namespace

// A few large members are each shared among the threads.
void Generation::for_each_member(int threads, const std::function<void(std::size_t, int)>& body) const {
  const int inner = assignments_.empty() ? 1 : useful_threads(threads, assignments_[0].prepared->customers());
  if (inner > std::ssize(assignments_)) {
    for (std::size_t index = 0; index < assignments_.size(); ++index) body(index, inner);
  } else {
    parallel_for(threads, std::ssize(assignments_),
                 [&](std::int64_t index, int /*thread*/) { body(index, 1); });
  }
}

void Generation::begin(std::vector<Assignment> assignments, int threads) {
  assignments_ = std::move(assignments);
  partitions_.resize(assignments_.size());
  for_each_member(threads, [&](std::size_t index, int inner) {
    const Assignment& each = assignments_[index];
    partitions_[index] = Partition(*each.prepared, *each.member, each.plan.cutting,
                                   Random(each.plan.random_key, each.index, Purpose::kSampling), inner);
  });
  first_regions_ = {0};
  for (const Partition& partition : partitions_)
    first_regions_.push_back(first_regions_.back() + partition.regions());
  regions_.resize(std::max<std::size_t>(regions_.size(), first_regions_.back()));
  for_each_member(threads, [&](std::size_t index, int inner) {
    partitions_[index].describe(assignments_[index].model, std::span(regions_).subspan(first_regions_[index]),
                                inner);
  });

  trials_.clear();
  for (std::size_t index = 0; index < assignments_.size(); ++index) add_trials(index);
  trials_done_ = 0;
  best_.assign(first_regions_.back(), std::nullopt);
  moves_.assign(assignments_.size(), 0);
}

void Generation::add_trials(std::size_t index) {
  const Assignment& each = assignments_[index];
  const std::int64_t regions = partitions_[index].regions();
  const std::int64_t trials = std::max<std::int64_t>(each.plan.cutting.trials, regions);
  const std::uint32_t word = Random(each.plan.random_key, each.index, Purpose::kBreeding).bits();
  const auto [begin, end, whole] = each.share;
  for (std::int64_t trial = trials * begin / whole; trial < trials * end / whole; ++trial) {
    trials_.push_back({first_regions_[index] + static_cast<int>(trial * regions / trials),
                       bits_for(static_cast<int>(trial), word), each.plan.annealing});
  }
}

// Of equal outcomes, the earliest trial's is kept.
void Generation::record(int region, const Outcome& outcome) {
  std::optional<Outcome>& best = best_[region];
  if (!best || outcome.change < best->change) best = outcome;
}

void Generation::record(std::span<const Outcome> outcomes) {
  for (const Outcome& outcome : outcomes) {
    const Trial& trial = trials_[trials_done_++];
    record(trial.region, outcome);
    const auto next_member = std::ranges::upper_bound(first_regions_, trial.region);
    moves_[next_member - first_regions_.begin() - 1] +=
        std::int64_t{trial.annealing.rounds} * trial.annealing.width;
  }
}

Bytes Generation::shared_outcomes() const {
  std::vector<SharedOutcome> outcomes;
  for (std::size_t index = 0; index < assignments_.size(); ++index) {
    const Assignment& each = assignments_[index];
    for (int region = 0; !each.share.is_whole() && region < partitions_[index].regions(); ++region) {
      if (const std::optional<Outcome>& best = best_[first_regions_[index] + region])
        outcomes.push_back({each.index, region, *best});
    }
  }
  return Atoll::to_bytes(outcomes);
}

void Generation::record_shared(const std::vector<Bytes>& by_rank) {
  for (std::size_t index = 0; index < assignments_.size(); ++index) {
    if (!assignments_[index].share.is_whole())
      std::fill_n(best_.begin() + first_regions_[index], partitions_[index].regions(), std::nullopt);
  }
  for (const Bytes& bytes : by_rank) {
    for (const SharedOutcome& shared : from_bytes<SharedOutcome>(bytes)) {
      const auto held = std::ranges::find(assignments_, shared.member, &Assignment::index);
      if (held != assignments_.end())
        record(first_regions_[held - assignments_.begin()] + shared.region, shared.outcome);
    }
  }
}

void Generation::join(int threads) {
  for_each_member(threads, [&](std::size_t index, int inner) {
    const Assignment& each = assignments_[index];
    *each.member = Solution(partitions_[index].join(regions().subspan(first_regions_[index]),
                                                    std::span(best_).subspan(first_regions_[index]), inner),
                            each.prepared->legs(), inner);
  });
}

}  // namespace Atoll::vrp
