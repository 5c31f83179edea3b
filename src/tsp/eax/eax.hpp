// Edge assembly crossover (EAX) on islands; docs/internals/eax.md is a guide to the code. Each worker of an
// island holds a replica of the population and breeds some of the pairs. Only edits pass between them.
#pragma once

#include <deque>
#include <functional>

#include "engine/evolution/islands.hpp"
#include "kernels/tsp/batch/run.hpp"
#include "tsp/eax/island.hpp"

namespace Atoll::tsp {

struct EaxSettings {
  int children = 30;     // the most for each pair
  double adoption = 0;   // see GenerationPlan
  Tour warm_start = {};  // becomes the first individual, unless it is empty
};

class Eax : public IslandSearch {
 public:
  // The spec must outlive the search.
  Eax(const IslandContext& context, const TourSpec& spec, EaxSettings settings);

  double unit() const override { return 1 / reduction_.graph().metric.scale; }
  bool initialise(const Interrupted& interrupted) override;
  Advance evolve(std::int64_t generation) override;
  SearchStatus island_status(int index) override { return island(index).status(); }
  // A genome is a Tour's bytes.
  std::vector<Individual> emigrants(int index, int count) override;

  std::uint64_t island_hash(int index) override { return island(index).hash(); }
  Bytes save_island(int index) override { return island(index).save(context_.placement.threads); }
  void immigrants(int index, const std::vector<Individual>& migrants) override;
  void load_island(int index, ByteView saved) override { island(index).load(saved); }

  // The steps of initialise(). The first is collective, and returns true once every individual has a tour.
  bool initialise_next_batch();
  void finish_initialisation();

  const Reduction& reduction() const { return reduction_; }
  Island& island(int index) { return islands_.at(index - islands_.front().index()); }

 private:
  using ShardTask = std::function<void(Island&, Shard&)>;
  using Pack = std::function<void(Island&, Shard&, ByteWriter& message)>;
  // A sender is identified by the individuals that it owns.
  using Unpack = std::function<void(Island&, Shard&, Range sender, ByteReader message)>;

  void add_shards(Island& island) const;
  void make_replicas();
  // Collective. Gives tours to one batch of each shard's individuals, and copies them to the other replicas.
  // Returns false if a GPU needs longer, and the call must then be repeated.
  bool initialise_batch(int batch, int batch_size);
  // Collective. Copies the tours of some of each shard's individuals to the other replicas.
  void exchange_tours(const std::function<Range(Range owned)>& chosen);
  // Collective. Gives every shard the other shards' results and edits.
  void exchange_edits();

  // Collective. Each shard of a distributed island packs one message, and unpacks those of the island's other
  // shards, on any rank.
  void exchange_messages(const Pack& pack, const Unpack& unpack);
  // Each worker's thread runs the first task for all of its shards, then the second, and so on.
  void for_each_shard(std::initializer_list<ShardTask> tasks);

  Reduction reduction_;
  EaxSettings settings_;
  std::deque<Island> islands_;  // those that this rank holds
  int initialised_batches_ = 0;
  bool is_initialising_ = false;  // whether the next batch has begun
  Bytes receive_buffer_;          // reused, so that a generation touches no fresh pages
};

struct LoneRun : RunStatistics {
  Tour tour;  // the best so far, even if the run is not complete
};

// One population on all of this process's placement. It finds the tour that a RunPool would.
LoneRun evolve_alone(const TourSpec& spec, const Placement& placement, std::uint64_t seed, int population,
                     EaxSettings settings, const RunLimits& limits, const Interrupted& interrupted);

}  // namespace Atoll::tsp
