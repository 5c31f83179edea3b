#include "tsp/local/lin_kernighan.hpp"

#include <algorithm>

namespace Atoll::tsp {
namespace {

// As a length, it makes the gain of any move that removes the edge negative.
constexpr Cost kUnremovable = -kForbidden;

// Deeper searches rarely gain, and each step makes the next ones slower.
constexpr int kMaxSteps = 12;

}  // namespace

LinKernighan::LinKernighan(const SearchGraph& graph, ReversibleTour& tour)
    : graph_(graph), tour_(tour), edges_(graph.cities) {
  for (int city = 0; city < graph.cities; ++city) refresh(city);
}

void LinKernighan::refresh(int city) {
  const auto length_to = [&](int other) {
    return graph_.is_fixed(city, other) ? kUnremovable : graph_.weight(city, other);
  };
  const int position = tour_.position(city);
  const int next = tour_.after(position);
  edges_[city] = {next, {length_to(next), length_to(tour_.before(position))}};
}

Cost LinKernighan::improve(int t1, Cost weight_limit, std::vector<int>& changed) {
  weight_limit_ = weight_limit;
  t1_ = t1;
  for (const bool forward : {true, false}) {
    forward_ = forward;
    const int position = tour_.position(t1);
    const Cost gain = search(forward ? tour_.after(position) : tour_.before(position));
    if (gain <= 0) {
      restore_removed();
      continue;
    }
    for (const TwoOptMove& move : moves_) tour_.apply(move);
    for (const RemovedEdge& edge : removed_) {
      for (const int city : {edge.one, edge.other}) {
        refresh(city);
        changed.push_back(city);
      }
    }
    return gain;
  }
  return 0;
}

// Returns the gain of the moves that it leaves in moves_, or 0.
Cost LinKernighan::search(int t2) {
  reversals_.clear();
  moves_.clear();
  removed_.clear();
  t2_ = t2;
  origin_ = tour_.position(t2);
  Cost gain = length_of(t1_, t2);
  if (gain <= graph_.candidate_distances[graph_.candidate_slot(t2, 0)]) return 0;
  remove(t1_, t2);
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    Step best{};
    const bool gains = find_step(gain, best);
    if (best.gain == 0) break;
    take(best);
    gain = best.gain;
    if (gains) return gain - graph_.weight(t2_, t1_);
  }
  return 0;
}

LinKernighan::Place LinKernighan::place_of(int city) const {
  const int position = tour_.position(city);
  int index = forward_ ? position - origin_ : origin_ - position;
  if (index < 0) index += graph_.cities;
  bool forward = forward_;
  for (const auto [first, last] : reversals_) {
    const bool inside = static_cast<unsigned>(index - first) <= static_cast<unsigned>(last - first);
    index += -int{inside} & (first + last - 2 * index);  // without a branch, which could not be predicted
    forward ^= inside;
  }
  const std::array beside{tour_.before(position), tour_.after(position)};
  return {index, beside[int{!forward}], beside[int{forward}]};
}

bool LinKernighan::find_step(Cost gain, Step& best) const {
  const int just_removed = removed_.back().one;
  const Cost limit = std::min(gain, weight_limit_);
  for (int rank = 0; rank < kCandidateGroup; ++rank) {
    const int slot = graph_.candidate_slot(t2_, rank);
    if (graph_.candidate_distances[slot] >= limit) break;
    const Cost gain_to_t3 = gain - graph_.candidate_distances[slot];
    const int t3 = graph_.candidates[slot];
    if (t3 == t1_ || t3 == just_removed) continue;
    const Place at = place_of(t3);
    if (at.index == 1) continue;

    const Step two_opt{
        gain_to_t3 + length_of(t3, at.before), StepKind::kTwoOpt, t3, at.before, t3, at.before, at.index, 0};
    if (two_opt.gain > 0 && extend_two_opt(two_opt, best)) return true;
    const Step cycle{
        gain_to_t3 + length_of(t3, at.after), StepKind::kSwapPaths, t3, at.after, 0, 0, at.index, 0};
    if (cycle.gain > 0 && extend_cycle(cycle, best)) return true;
  }
  return false;
}

// The path now begins at t4, with its part before t3 reversed.
bool LinKernighan::extend_two_opt(Step step, Step& best) const {
  const Cost gain = step.gain;
  if (gain > graph_.weight(step.t4, t1_)) {
    best = step;
    return true;
  }
  step.kind = StepKind::kTwoTwoOpt;
  const Cost limit = std::min(gain, weight_limit_);
  for (int rank = 0; rank < kCandidateGroup; ++rank) {
    const int slot = graph_.candidate_slot(step.t4, rank);
    if (graph_.candidate_distances[slot] >= limit) break;
    const Cost gain_to_t5 = gain - graph_.candidate_distances[slot];
    step.t5 = graph_.candidates[slot];
    if (step.t5 == t1_ || step.t5 == step.t3) continue;
    const Place at = place_of(step.t5);
    const bool is_reversed = at.index < step.t3_index;
    step.t5_index = is_reversed ? step.t3_index - 1 - at.index : at.index;
    if (step.t5_index == 1) continue;
    step.t6 = is_reversed ? at.after : at.before;
    step.gain = gain_to_t5 + length_of(step.t5, step.t6);
    if (consider(step, best)) return true;
  }
  return false;
}

// The path up to t3 has become a cycle, which t5 must lie in and open again.
bool LinKernighan::extend_cycle(Step step, Step& best) const {
  const Cost gain = step.gain;
  const Cost limit = std::min(gain, weight_limit_);
  for (int rank = 0; rank < kCandidateGroup; ++rank) {
    const int slot = graph_.candidate_slot(step.t4, rank);
    if (graph_.candidate_distances[slot] >= limit) break;
    const Cost gain_to_t5 = gain - graph_.candidate_distances[slot];
    step.t5 = graph_.candidates[slot];
    const Place at = place_of(step.t5);
    if (at.index >= step.t3_index) continue;
    step.t5_index = at.index;
    for (const bool swaps : {true, false}) {
      step.kind = swaps ? StepKind::kSwapPaths : StepKind::kReversePaths;
      step.t6 = swaps ? at.after : at.before;
      step.gain = gain_to_t5 + length_of(step.t5, step.t6);
      if (consider(step, best)) return true;
    }
  }
  return false;
}

bool LinKernighan::consider(const Step& step, Step& best) const {
  if (step.gain <= 0) return false;
  const bool gains = step.gain > graph_.weight(step.t6, t1_);
  if (gains || step.gain > best.gain) best = step;
  return gains;
}

void LinKernighan::take(const Step& step) {
  const auto reverse = [&](int first, int last, const TwoOptMove& move) {
    reversals_.push_back({first, last});
    moves_.push_back(move);
  };
  const auto [gain, kind, t3, t4, t5, t6, t3_index, t5_index] = step;
  remove(t3, t4);
  if (kind != StepKind::kTwoOpt) remove(t5, t6);
  switch (kind) {
    case StepKind::kTwoOpt:
    case StepKind::kTwoTwoOpt:
      reverse(0, t3_index - 1, {t1_, t2_, t4, t3});
      if (kind == StepKind::kTwoTwoOpt) reverse(0, t5_index - 1, {t1_, t4, t6, t5});
      break;
    case StepKind::kSwapPaths:
      reverse(0, t5_index, {t1_, t2_, t5, t6});
      reverse(t5_index + 1, t3_index, {t2_, t6, t3, t4});
      reverse(0, t3_index, {t1_, t5, t6, t4});
      break;
    case StepKind::kReversePaths:
      reverse(0, t5_index - 1, {t1_, t2_, t6, t5});
      reverse(t5_index, t3_index, {t2_, t5, t3, t4});
      break;
  }
  t2_ = t6;
}

void LinKernighan::remove(int one, int other) {
  removed_.push_back({one, other, length_of(one, other)});
  set_length(one, other, kUnremovable);
}

void LinKernighan::restore_removed() {
  for (const RemovedEdge& edge : removed_) set_length(edge.one, edge.other, edge.length);
}

void LinKernighan::set_length(int one, int other, Cost length) {
  edges_[one].lengths[int{edges_[one].neighbour != other}] = length;
  edges_[other].lengths[int{edges_[other].neighbour != one}] = length;
}

}  // namespace Atoll::tsp
