#include "tsp/eax/island.hpp"

#include <algorithm>

#include "engine/evolution/permutation.hpp"
#include "engine/evolution/selection.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/tsp/eax/generation.hpp"
#include "support/hash.hpp"
#include "tsp/eax/entropy_table.hpp"
#include "tsp/eax/tour_delta.hpp"

namespace Atoll::tsp {
namespace {

// The order that the tour would have as an ArrayTour.
std::vector<int> order_of(const std::vector<Neighbours>& tour) {
  std::vector<int> order(tour.size());
  order[1] = tour[0].low;
  for (std::size_t i = 2; i < order.size(); ++i) {
    const Neighbours neighbours = tour[order[i - 1]];
    order[i] = neighbours.low == order[i - 2] ? neighbours.high : neighbours.low;
  }
  return order;
}

// The edges of one tour that the other lacks.
int differing_edges(const std::vector<Neighbours>& one, const std::vector<Neighbours>& other) {
  int ends = 0;
  for (std::size_t city = 0; city < one.size(); ++city)
    ends += int{!other[city].contains(one[city].low)} + int{!other[city].contains(one[city].high)};
  return ends / 2;
}

}  // namespace

Replica& Shard::activate() const {
  if (device != kOnCpu) gpu::select(device);
  return *replica;
}

Island::Island(const Reduction& reduction, int index, int size)
    : reduction_(reduction),
      index_(index),
      entropy_(entropy_table(size)),
      lengths_(size, kForbidden),
      pairings_(size),
      results_(size) {}

Population Island::shape(Range owned) const {
  return {.graph = reduction_.graph(),
          .size = size(),
          .first_owned = owned.begin,
          .owned = owned.size(),
          .entropy = entropy_.data()};
}

Tour Island::tour(int individual) const {
  for (const Shard& shard : shards_) {
    if (shard.owned.contains(individual) && !is_breeding_)
      return reduction_.from_graph(shard.activate().order(individual));
  }
  return reduction_.from_graph(order_of(shards_.front().activate().neighbours(individual)));
}

void Island::replace(int individual, const Tour& tour) {
  const std::vector<int> order = reduction_.to_graph(tour);
  for (const Shard& shard : shards_)
    lengths_[individual] = shard.activate().set_tour(individual, order.data());
}

void Island::finish_initialisation() {
  evaluations_ = size() - std::ranges::count(lengths_, kForbidden);
  // There are no pairs yet, so the first two individuals stand for them.
  if (lengths_[0] == kForbidden || lengths_[1] == kForbidden) return;
  Replica& replica = shards_.front().activate();
  const double differing = differing_edges(replica.neighbours(0), replica.neighbours(1));
  diversity_ = differing / reduction_.unsplit_cities();
}

void Island::pair_parents(const RandomKey& random_key) {
  std::vector<int> ring(size());
  pair_in_ring(SerialTeam(), random_key, size(), lengths_.data(), ring.data(), pairings_.data());
  is_breeding_ = true;
}

void Island::finish_generation() {
  is_breeding_ = false;
  std::int64_t differing = 0;
  GenerationTally tally;
  for (int individual = 0; individual < size(); ++individual) {
    const PairResult& result = results_[individual];
    lengths_[individual] -= result.gain;
    tally.add(result);
    differing += result.differing_edges;
  }
  evaluations_ = tally.children;
  diversity_ = static_cast<double>(differing) / size() / reduction_.unsplit_cities();

  const Cost best = *std::min_element(lengths_.begin() + Stage::kFirstFollowed, lengths_.end());
  stage_.record_generation(best, tally);
}

SearchStatus Island::status() const {
  std::vector<Cost> lengths = lengths_;
  std::erase(lengths, kForbidden);
  const Cost best = std::ranges::min(lengths);
  const bool converged = stage_.has_converged([&] { return std::ranges::max(lengths) == best; },
                                              [&] { return diversity_ == 0; });
  return {best, mean_of(lengths), diversity_, evaluations_, converged};
}

std::uint64_t Island::hash() const {
  Hash hash;
  for (int individual = 0; individual < size(); ++individual) {
    if (lengths_[individual] != kForbidden) hash.add(bytes_of(tour(individual)));
  }
  return hash.value();
}

Bytes Island::save(int threads) const {
  const Tour first = tour(0);
  ByteWriter writer;
  writer.put(stage_).put(diversity_).put_array(first);
  const TourDeltas deltas(first);
  // Only this thread may ask the replica, so it fetches a tour for each thread at a time.
  for (int begin = 1; begin < size(); begin += threads) {
    std::vector<std::vector<Neighbours>> fetched;
    for (int individual = begin; individual < std::min(begin + threads, size()); ++individual)
      fetched.push_back(shards_.front().activate().neighbours(individual));
    std::vector<std::vector<int>> encoded(fetched.size());
    parallel_for(threads, std::ssize(fetched), [&](std::int64_t at, int /*thread*/) {
      encoded[at] = deltas.encode(reduction_.from_graph(order_of(fetched[at])));
    });
    for (const std::vector<int>& numbers : encoded) writer.put_array(numbers);
  }
  return writer.take();
}

void Island::load(ByteView saved) {
  ByteReader reader(saved);
  stage_ = reader.get<Stage>();
  diversity_ = reader.get<double>();
  if (!stage_.is_valid()) throw RunError("the checkpoint names a stage that EAX does not have");
  const TourSpec& spec = reduction_.spec();
  const auto restore = [&](int individual, const std::optional<Tour>& stored) {
    const int cities = spec.instance().size;
    if (!stored || std::ssize(*stored) != cities || !is_permutation(stored->data(), cities) ||
        spec.violation_in(*stored))
      throw RunError("the checkpoint holds something that is not a tour of this problem");
    replace(individual, *stored);
  };
  const Tour first = reader.get_array<int>();
  restore(0, first);
  const TourDeltas deltas(first);
  for (int individual = 1; individual < size(); ++individual)
    restore(individual, deltas.decode(reader.get_array<int>()));
}

}  // namespace Atoll::tsp
