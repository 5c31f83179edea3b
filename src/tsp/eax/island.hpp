// The host's state of one EAX population: the tours' lengths, the pairings and the stage. Every rank that
// holds the island keeps the same state. The tours themselves are in the workers' replicas.
#pragma once

#include <memory>
#include <vector>

#include "cluster/threads.hpp"
#include "engine/search.hpp"
#include "kernels/tsp/eax/replica.hpp"
#include "kernels/tsp/eax/stage.hpp"
#include "tsp/graph/reduction.hpp"

namespace Atoll::tsp {

// One worker's part of an island: the individuals that it breeds, and its replica of the whole population. A
// worker is a GPU, or else all of a rank's threads.
struct Shard {
  static constexpr int kOnCpu = -1;

  int worker = 0;  // within the rank
  int device = kOnCpu;
  Range owned;
  std::unique_ptr<Replica> replica = nullptr;
  int initialised_batches = 0;

  // Makes the shard's GPU current, and returns the replica.
  Replica& activate() const;
};

class Island {
 public:
  // The reduction must outlive the island. The caller adds at least one shard before any other call.
  Island(const Reduction& reduction, int index, int size);

  int index() const { return index_; }
  int size() const { return static_cast<int>(lengths_.size()); }
  // What a replica is made from: a Population without its tours and frequencies.
  Population shape(Range owned) const;
  const Stage& stage() const { return stage_; }

  // This rank's shards.
  std::vector<Shard>& shards() { return shards_; }
  // Whether the island has other shards, on any rank, that need a shard's changes.
  bool is_distributed() const { return shards_.front().owned.size() < size(); }
  // A rank's shards unpack the same messages at the same time, so only one may write them to the island.
  bool is_primary(const Shard& shard) const { return &shard == &shards_.front(); }

  // An individual that has no tour yet has the length kForbidden.
  std::vector<Cost>& lengths() { return lengths_; }
  // These take and give tours of the spec, not of the graph.
  Tour tour(int individual) const;
  void replace(int individual, const Tour& tour);

  void finish_initialisation();

  // Shuffles the individuals into a ring, in which each is parent A and the next is its parent B.
  void pair_parents(const RandomKey& random_key);
  // From then until the generation is finished. Meanwhile the island shows the generation before.
  bool is_breeding() const { return is_breeding_; }
  const Pairing* pairings(Range individuals) const { return pairings_.data() + individuals.begin; }
  PairResult* results(Range individuals) { return results_.data() + individuals.begin; }
  // Updates the lengths, the statistics and the stage, once the results of all pairs are in.
  void finish_generation();

  SearchStatus status() const;
  std::uint64_t hash() const;
  Bytes save(int threads) const;
  // Throws RunError if the bytes are not a population of this problem.
  void load(ByteView saved);

 private:
  const Reduction& reduction_;
  int index_;
  std::vector<Cost> entropy_;  // see Population::entropy
  std::vector<Shard> shards_;
  std::vector<Cost> lengths_;
  std::vector<Pairing> pairings_;
  std::vector<PairResult> results_;
  Stage stage_;
  bool is_breeding_ = false;
  double diversity_ = 0;          // the mean fraction of A's edges that B lacks
  std::int64_t evaluations_ = 0;  // the tours made in the latest generation
};

}  // namespace Atoll::tsp
