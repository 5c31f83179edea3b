// Anneals a region by ruin and recreate, after Christiaens and Vanden Berghe's slack induction by string
// removals. An iteration takes strings of customers out of a few neighbouring routes, and puts each back
// where it costs least. The lanes share the scans over the positions, and the leader makes the edits.
#pragma once

#include <cstring>
#include <limits>

#include "kernels/common/random.hpp"
#include "kernels/vrp/route_state.hpp"

namespace Atoll::vrp {

inline constexpr int kMeanRemoved = 10;
inline constexpr int kLongestString = 10;
inline constexpr int kMaxRemoved = kWarpSize;

template <class Link, bool kTimed>
struct Workspace {
  RouteState<Link, kTimed> current;
  RouteState<Link, kTimed> accepted;
  NeedsIf<kTimed> needs[kMaxPositions];
  int ruined_in[kNoRoute + 1];  // the latest iteration that took a string from the route
  unsigned priorities[kMaxRemoved];
  Link removed[kMaxRemoved];
};

template <class Team, class Link, bool kTimed>
class Annealer {
 public:
  ATOLL_HD Annealer(const Model& model, const Region& region, const LegTable* tables, std::uint32_t seed,
                    Workspace<Link, kTimed>& workspace)
      : model_(model),
        region_(region),
        workspace_(workspace),
        state_(workspace.current),
        editor_(model, region, tables, workspace.needs, workspace.current),
        customers_(region.customers),
        positions_(region.positions()),
        seed_(seed) {}

  ATOLL_HD void run(const Annealing& annealing, Outcome& outcome) {
    set_up();
    const float temperature = annealing.temperature * mean_leg();
    Cost accepted = 0;
    Cost best = 0;
    report(outcome);
    for (int iteration = 0; iteration < annealing.iterations; ++iteration) {
      const Cost threshold = accepted + static_cast<Cost>(temperature * exponential());
      const int removed = ruin(iteration);
      if (removed == 0 || !recreate(removed, threshold) || state_.cost > threshold) {
        copy(workspace_.accepted, state_);
        continue;
      }
      accepted = state_.cost;
      copy(state_, workspace_.accepted);
      if (annealing.keeps_best && accepted < best) {
        best = accepted;
        report(outcome);
      }
    }
    if (!annealing.keeps_best) report(outcome);
  }

 private:
  using State = RouteState<Link, kTimed>;

  // A key orders by its value, and then by the index in its low bits.
  static constexpr int kIndexBits = 8;
  static constexpr unsigned kNoKey = ~0U;
  static_assert(kMaxPositions <= 1 << kIndexBits && 3 * kMaxLeg + kToll < 1 << (31 - kIndexBits));
  ATOLL_HD static unsigned key_of(int value, int index) {
    return static_cast<unsigned>(value) << kIndexBits | index;
  }
  ATOLL_HD static int index_of(unsigned key) { return key & ((1 << kIndexBits) - 1); }

  ATOLL_HD static int float_bits(float value) {
    int bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    return bits;
  }

  // Every lane draws the same numbers.
  ATOLL_HD std::uint32_t bits() { return bits_for(++draws_, seed_); }
  ATOLL_HD int below(int bound) { return static_cast<int>(std::uint64_t{bits()} * bound >> 32); }

  // Of mean 1. The logarithm is a parabola on each binade, since libraries' logarithms differ in their last
  // bit.
  ATOLL_HD float exponential() {
    constexpr int kMantissaBits = 23;
    constexpr int kExponentOf2To32 = 127 + 32;
    constexpr float kLn2 = 0.693147F;
    constexpr float kBulge = 0.3466F;
    const int word = float_bits(static_cast<float>(bits() | 1));
    const float fraction = static_cast<float>(word & ((1 << kMantissaBits) - 1)) / (1 << kMantissaBits);
    const auto exponent = static_cast<float>((word >> kMantissaBits) - kExponentOf2To32);
    return -kLn2 * (exponent + fraction + kBulge * fraction * (1 - fraction));
  }

  ATOLL_HD void set_up() {
    for (int customer = Team::lane(); customer < customers_; customer += Team::size()) {
      const Needs& needs = model_.needs[region_.place[customer]];
      if constexpr (kTimed) {
        workspace_.needs[customer] = needs;
      } else {
        workspace_.needs[customer] = {needs.demand};
      }
    }
    for (int route = Team::lane(); route < kNoRoute; route += Team::size()) workspace_.ruined_in[route] = -1;
    if (Team::is_leader()) {
      workspace_.ruined_in[kNoRoute] = std::numeric_limits<int>::max();
      state_.room[kNoRoute] = -1;
      state_.cost = 0;
    }
    Team::sync();
    for (int route = Team::lane(); route < region_.routes; route += Team::size()) editor_.open(route);
    copy(state_, workspace_.accepted);
    longest_string_ = std::max(std::min(customers_ / region_.routes + 1, int{kLongestString}), 2);
  }

  // Between customers. A small share of all legs is the least, since customers may share places.
  ATOLL_HD float mean_leg() const {
    constexpr int kLegsPerLeastLeg = 50;
    int all = 0;
    int inner = 0;
    for (int node = Team::lane(); node < positions_; node += Team::size()) {
      all += state_.leg[node];
      if (node < customers_ && state_.next[node] < customers_) inner += state_.leg[node];
    }
    const auto total = [](int value) {
      return static_cast<float>(Team::reduce(value, [](int one, int other) { return one + other; }));
    };
    return std::max(total(inner) / static_cast<float>(std::max(customers_ - region_.routes, 1)),
                    total(all) / static_cast<float>(kLegsPerLeastLeg * positions_));
  }

  ATOLL_HD static void copy(const State& from, State& to) {
    Team::sync();
#ifdef __CUDA_ARCH__
    for (int word = Team::lane(); word < int{sizeof(State) / sizeof(int4)}; word += Team::size())
      reinterpret_cast<int4*>(&to)[word] = reinterpret_cast<const int4*>(&from)[word];
#else
    to = from;
#endif
    Team::sync();
  }

  ATOLL_HD void report(Outcome& outcome) const {
    for (int node = Team::lane(); node < positions_; node += Team::size())
      outcome.successors.of[node] = state_.next[node];
    if (Team::is_leader()) outcome.change = state_.cost;
    Team::sync();
  }

  // Half of the time it is on a surplus route, if one has a customer.
  ATOLL_HD int draw_centre() {
    if (region_.surplus_routes > 0 && below(2) == 0) {
      const int route = below(region_.surplus_routes);
      int node = state_.next[region_.start(route)];
      for (int steps = below(state_.size[route]); steps > 0; --steps) node = state_.next[node];
      if (node < customers_) return node;
    }
    return below(customers_);
  }

  // Returns how many customers are out, or 0 if the iteration has failed.
  ATOLL_HD int ruin(int iteration) {
    const int* const distances = editor_.legs_from(draw_centre());
    int removed = 0;
    int strings = 1 + below(4 * kMeanRemoved - 1 - longest_string_) / (1 + longest_string_);
    for (; strings > 0 && removed + longest_string_ <= kMaxRemoved; --strings) {
      unsigned nearest = kNoKey;
      for (int node = Team::lane(); node < customers_; node += Team::size()) {
        const unsigned key = key_of(distances[node], node);
        nearest = std::min(nearest, key | -unsigned{workspace_.ruined_in[state_.route[node]] >= iteration});
      }
      nearest = Team::least(nearest);
      if (nearest == kNoKey) break;
      const int length = remove_string(index_of(nearest), iteration, workspace_.removed + removed);
      if (length == 0) return 0;
      removed += length;
    }
    return removed;
  }

  // The string holds the customer. Half of the strings spare some customers in their middle.
  ATOLL_HD int remove_string(int customer, int iteration, Link* removed) {
    constexpr float kMeanSpared = 10;
    const int route = state_.route[customer];
    const int size = state_.size[route];
    const int length = 1 + below(std::min(size, longest_string_));
    const bool is_split = length > 1 && length < size && below(2) == 0;
    const int spared =
        is_split ? std::min(size - length, 1 + static_cast<int>(kMeanSpared * exponential())) : 0;
    const int head = is_split ? 1 + below(length - 1) : length;
    int steps_back = below(length + spared);
    Team::sync();

    bool is_on_time = true;
    if (Team::is_leader()) {
      workspace_.ruined_in[route] = iteration;
      int first = customer;
      int span = 1;
      for (; steps_back > 0 && state_.previous[first] < customers_; --steps_back, ++span)
        first = state_.previous[first];
      for (int last = customer; span < length + spared && state_.next[last] < customers_; ++span)
        last = state_.next[last];
      for (; span < length + spared; ++span) first = state_.previous[first];

      int rest = state_.previous[first];
      is_on_time = editor_.remove(first, head, removed);
      for (int step = 0; is_split && step <= spared; ++step) rest = state_.next[rest];
      if (is_split && is_on_time) is_on_time = editor_.remove(rest, length - head, removed + head);
    }
    return Team::any(!is_on_time) ? 0 : length;
  }

  // Customers go back in the order of this, which is by chance, by demand, by distance or by their windows.
  ATOLL_HD int priority_of(int customer, int order, std::uint32_t word) const {
    const auto ascending = [](int value) {
      return float_bits(static_cast<float>(std::max(value, 0))) >> kIndexBits;
    };
    constexpr int kTop = (1 << (31 - kIndexBits)) - 1;
    const NeedsIf<kTimed>& needs = workspace_.needs[customer];
    if (order < 4) return static_cast<int>(bits_for(customer, word) >> (kIndexBits + 1));
    if (order < 8) return kTop - ascending(needs.demand);
    if constexpr (kTimed) {
      if (order >= 15) return kTop - ascending(needs.closes);
      if (order >= 13) return ascending(needs.opens);
      if (order >= 11) return ascending(needs.closes - needs.opens);
    }
    const int distance = ascending(editor_.legs_to(customer)[positions_ - 1]);
    return order < 10 ? kTop - distance : distance;
  }

  // Returns false as soon as a customer fits nowhere, or the cost is past the threshold.
  ATOLL_HD bool recreate(int removed, Cost threshold) {
    constexpr int kRoundingGain = 2;  // by which a detour may be negative
    const int order = below(kTimed ? 17 : 11);
    const std::uint32_t word = bits();
    for (int slot = Team::lane(); slot < removed; slot += Team::size())
      workspace_.priorities[slot] = key_of(priority_of(workspace_.removed[slot], order, word), slot);

    for (int left = removed; left > 0; --left) {
      unsigned first = kNoKey;
      for (int slot = Team::lane(); slot < removed; slot += Team::size())
        first = std::min(first, workspace_.priorities[slot]);
      const int slot = index_of(Team::least(first));
      const int customer = workspace_.removed[slot];
      const unsigned cheapest = find_position(customer);
      if (cheapest == kNoKey) return false;
      if (Team::is_leader()) {
        workspace_.priorities[slot] = kNoKey;
        editor_.insert(customer, index_of(cheapest));
      }
      Team::sync();
      if (state_.cost > threshold + kRoundingGain) return false;
    }
    return true;
  }

  // It overlooks one position in a hundred, which varies the greedy choice. The loop has no branch, so that
  // it becomes vector instructions.
  ATOLL_HD unsigned find_position(int customer) {
    constexpr int kBlinkPeriod = 64;
    const int blink = below(100);
    const NeedsIf<kTimed> needs = workspace_.needs[customer];
    const int* const legs_to = editor_.legs_to(customer);
    const int* const legs_from = editor_.legs_from(customer);
    unsigned cheapest = kNoKey;
    for (int node = Team::lane(); node < positions_; node += Team::size()) {
      const int route = state_.route[node];
      const int in = legs_to[node];
      const int out = legs_from[state_.next[node]];
      int lack = needs.demand - state_.room[route];
      if constexpr (kTimed) {
        const int begins = std::max(state_.departure[node] + in, needs.opens);
        lack =
            std::max(lack, std::max(begins - needs.closes, begins + needs.service + out - state_.due[node]));
      }
      const unsigned key = key_of(in + out - state_.leg[node] + kMaxLeg + editor_.toll_of(route), node);
      cheapest =
          std::min(cheapest, key | -unsigned{lack > 0} | -unsigned{(node & (kBlinkPeriod - 1)) == blink});
    }
    return Team::least(cheapest);
  }

  const Model& model_;
  const Region& region_;
  Workspace<Link, kTimed>& workspace_;
  State& state_;
  RouteEditor<Link, kTimed> editor_;
  int customers_;
  int positions_;
  int longest_string_ = 0;
  std::uint32_t seed_;
  int draws_ = 0;
};

}  // namespace Atoll::vrp
