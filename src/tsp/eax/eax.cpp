#include "tsp/eax/eax.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "engine/evolution/selection.hpp"
#include "kernels/tsp/eax/generation.hpp"
#include "support/stopwatch.hpp"
#include "tsp/eax/cpu_replica.hpp"
#include "tsp/eax/sizing.hpp"

namespace Atoll::tsp {
namespace {

// The initial tours are made in batches, between which the run can be stopped.
constexpr int kCitiesPerThreadAndBatch = 200'000;
constexpr int kIndividualsPerGpuBatch = 4096;
// For the same reason, a GPU's batch is waited for in slices, and on the CPU a generation is bred in slices.
constexpr double kSliceSeconds = 0.4;

// In all the initial tours that the workers send each other at once.
constexpr int kCitiesPerExchange = 1 << 26;

// One of `parts` nearly equal parts of a range.
Range subrange(Range range, int parts, int part) {
  const Range offsets = block_range(range.size(), parts, part);
  return {range.begin + offsets.begin, range.begin + offsets.end};
}

// As Replica::initialise, and to the same tours.
void initialise_on_host(Replica& replica, const Population& shape, const RandomKey& key, Range individuals,
                        Cost* lengths, int threads) {
  std::vector<std::vector<int>> tours(individuals.size());
  parallel_for(threads, std::ssize(tours), [&](std::int64_t index, int /*thread*/) {
    tours[index] = initial_tour(shape, key, individuals.begin + static_cast<int>(index));
  });
  for (int index = 0; index < individuals.size(); ++index)
    lengths[index] = replica.set_tour(individuals.begin + index, tours[index].data());
}

}  // namespace

Eax::Eax(const IslandContext& context, const TourSpec& spec, EaxSettings settings)
    : IslandSearch(context), reduction_(spec, context.placement.threads), settings_(std::move(settings)) {
  const Range held = context.archipelago.held();
  for (int index = held.begin; index < held.end; ++index) {
    islands_.emplace_back(reduction_, index, context.archipelago.size_of(index));
    add_shards(islands_.back());
  }
  make_replicas();
}

// An island's individuals are divided among its ranks, and a rank's among the workers that it gives the
// island.
void Eax::add_shards(Island& island) const {
  const Range ranks = context_.archipelago.ranks_of(island.index());
  const Range of_rank = block_range(island.size(), ranks.size(), context_.communicator.rank() - ranks.begin);

  // A rank assigns its islands to its workers by the rule by which the job assigns islands to ranks.
  const std::vector<int>& gpus = context_.placement.gpus;
  const Range held = context_.archipelago.held();
  const Archipelago within_rank(held.size(), 0, std::max<int>(1, std::ssize(gpus)), 0);
  const Range workers = within_rank.ranks_of(island.index() - held.begin);

  for (int worker = workers.begin; worker < workers.end; ++worker) {
    island.shards().push_back({.worker = worker,
                               .device = gpus.empty() ? Shard::kOnCpu : gpus[worker],
                               .owned = subrange(of_rank, workers.size(), worker - workers.begin)});
  }
}

void Eax::make_replicas() {
  const Placement& placement = context_.placement;
  std::vector<std::shared_ptr<const DeviceGraph>> graphs(placement.gpus.size());
  on_each_gpu(placement.gpus, [&](int worker) { graphs[worker] = upload(reduction_.graph()); });
  for_each_shard({[&](Island& island, Shard& shard) {
    const Population shape = island.shape(shard.owned);
    shard.replica = placement.on_gpu() ? make_gpu_replica(graphs[shard.worker], shape)
                                       : make_cpu_replica(shape, placement.threads);
  }});
}

bool Eax::initialise(const Interrupted& interrupted) {
  bool complete = initialise_next_batch();
  // An interrupted run needs one batch for its answer.
  while (!complete && (is_initialising_ || !interrupted())) complete = initialise_next_batch();
  finish_initialisation();
  return complete;
}

bool Eax::initialise_next_batch() {
  const Placement& placement = context_.placement;
  const int own_size =
      placement.on_gpu() ? kIndividualsPerGpuBatch
                         : placement.threads * divide_up(kCitiesPerThreadAndBatch, reduction_.graph().cities);
  const int batch_size = std::ranges::min(context_.communicator.all_gather_values(own_size));
  // Batches are collective, so every rank runs as many as the largest shard needs.
  int batches = 0;
  for (Island& island : islands_) {
    for (const Shard& shard : island.shards())
      batches = std::max(batches, divide_up(shard.owned.size(), batch_size));
  }
  is_initialising_ = !initialise_batch(initialised_batches_, batch_size);
  if (is_initialising_) return false;
  return ++initialised_batches_ >= std::ranges::max(context_.communicator.all_gather_values(batches));
}

void Eax::finish_initialisation() {
  if (!settings_.warm_start.empty() && islands_.front().index() == 0)
    islands_.front().replace(0, settings_.warm_start);
  for (Island& island : islands_) island.finish_initialisation();
}

bool Eax::initialise_batch(int batch, int batch_size) {
  const auto batch_of = [&](Range owned) {
    const int first = std::min(owned.begin + batch * batch_size, owned.end);
    return Range{first, std::min(first + batch_size, owned.end)};
  };
  std::atomic<bool> are_made = true;
  for_each_shard({[&](Island& island, Shard& shard) {
    if (shard.initialised_batches > batch) return;
    const Range individuals = batch_of(shard.owned);
    const RandomKey key{context_.seed, island.index(), 0};
    Cost* const lengths = island.lengths().data() + individuals.begin;
    if (reduction_.graph().cities > kMaxCitiesInOneLaunch && has_watchdog(context_.placement)) {
      initialise_on_host(*shard.replica, island.shape(shard.owned), key, individuals, lengths,
                         context_.placement.threads);
    } else if (!shard.replica->initialise(key, individuals.begin, individuals.size(), lengths,
                                          kSliceSeconds)) {
      are_made = false;
      return;
    }
    ++shard.initialised_batches;
  }});
  if (!context_.communicator.all(are_made)) return false;

  // Every rank receives all tours, so they travel a few at a time.
  const int at_once =
      std::max(1, kCitiesPerExchange / reduction_.graph().cities / context_.placement.total_workers);
  for (int offset = 0; offset < std::min(batch_size, context_.archipelago.size_of(0)); offset += at_once) {
    exchange_tours([&](Range owned) {
      const Range individuals = batch_of(owned);
      const int first = std::min(individuals.begin + offset, individuals.end);
      return Range{first, std::min(first + at_once, individuals.end)};
    });
  }
  return true;
}

void Eax::exchange_tours(const std::function<Range(Range owned)>& chosen) {
  const auto pack = [&](Island& /*island*/, Shard& shard, ByteWriter& message) {
    const Range individuals = chosen(shard.owned);
    for (int individual = individuals.begin; individual < individuals.end; ++individual)
      message.put_array(shard.replica->order(individual));
  };
  const auto unpack = [&](Island& island, Shard& shard, Range sender, ByteReader message) {
    const Range individuals = chosen(sender);
    for (int individual = individuals.begin; individual < individuals.end; ++individual) {
      const std::vector<int> order = message.get_array<int>();
      const Cost length = shard.replica->set_tour(individual, order.data());
      if (island.is_primary(shard)) island.lengths()[individual] = length;
    }
  };
  exchange_messages(pack, unpack);
}

Advance Eax::evolve(std::int64_t generation) {
  Stopwatch watch;
  const bool begins = !islands_.front().is_breeding();
  for (Island& island : islands_) {
    if (begins) island.pair_parents({context_.seed, island.index(), generation});
  }
  context_.timing.breed += watch.lap();

  const auto begin = [&](Island& island, Shard& shard) {
    const GenerationPlan plan =
        plan_generation({context_.seed, island.index(), generation}, island.stage(),
                        reduction_.graph().cities, settings_.children, settings_.adoption);
    if (begins) shard.replica->breed(plan, island.pairings(shard.owned));
  };
  const auto collect = [](Island& island, Shard& shard) {
    shard.replica->collect(island.results(shard.owned));
  };
  if (context_.placement.on_gpu()) {
    for_each_shard({begin, collect});  // a GPU is given the work of all its shards before the first wait
  } else {
    bool bred = true;
    for_each_shard({begin, [&](Island& /*island*/, Shard& shard) {
                      bred =
                          bred && watch.seconds() < kSliceSeconds && shard.replica->breed_for(kSliceSeconds);
                    }});
    if (!context_.communicator.all(bred)) {
      context_.timing.evaluate += watch.lap();
      return Advance::kNone;
    }
    for_each_shard({collect});
  }
  context_.timing.evaluate += watch.lap();

  exchange_edits();
  context_.timing.transfer += watch.lap();
  for (Island& island : islands_) island.finish_generation();
  return Advance::kComplete;
}

void Eax::exchange_edits() {
  const auto pack = [](Island& island, Shard& shard, ByteWriter& message) {
    const Edits edits = shard.replica->edits();
    message.put_array(std::span(island.results(shard.owned), shard.owned.size()));
    message.put_array(edits.neighbours);
    message.put_array(edits.frequencies);
  };
  const auto unpack = [](Island& island, Shard& shard, Range sender, ByteReader message) {
    const std::vector<PairResult> results = message.get_array<PairResult>();
    if (island.is_primary(shard)) std::ranges::copy(results, island.results(sender));
    Edits edits;
    edits.neighbours = message.get_array<NeighbourEdit>();
    edits.frequencies = message.get_array<FrequencyEdit>();
    shard.replica->apply(edits);
  };
  exchange_messages(pack, unpack);
}

void Eax::exchange_messages(const Pack& pack, const Unpack& unpack) {
  // A rank sends one buffer, with a record (island, sender, message) for each of its shards.
  ByteWriter records;
  std::mutex records_mutex;
  for_each_shard({[&](Island& island, Shard& shard) {
    if (!island.is_distributed() || shard.owned.size() == 0) return;
    ByteWriter message;
    pack(island, shard, message);
    const std::lock_guard lock(records_mutex);
    records.put(island.index()).put(shard.owned).put_array(message.take());
  }});

  const Bytes sent = records.take();
  const bool spans_ranks = context_.archipelago.islands() < context_.communicator.size();
  const std::vector<ByteView> received = spans_ranks
                                             ? context_.communicator.all_gather_into(receive_buffer_, sent)
                                             : std::vector{ByteView(sent)};

  for_each_shard({[&](Island& island, Shard& shard) {
    for (const ByteView buffer : received) {
      ByteReader reader(buffer);
      while (!reader.done()) {
        const auto index = reader.get<int>();
        const auto sender = reader.get<Range>();
        const ByteReader message(reader.get_view());
        const bool from_itself = shard.owned.contains(sender.begin);
        if (index == island.index() && !from_itself) unpack(island, shard, sender, message);
      }
    }
  }});
}

void Eax::for_each_shard(std::initializer_list<ShardTask> tasks) {
  const auto run_worker = [&](int worker) {
    for (const ShardTask& task : tasks) {
      for (Island& island : islands_) {
        for (Shard& shard : island.shards()) {
          if (shard.worker == worker) task(island, shard);
        }
      }
    }
  };
  if (context_.placement.on_gpu()) {
    on_each_gpu(context_.placement.gpus, run_worker);
  } else {
    run_worker(0);
  }
}

std::vector<Individual> Eax::emigrants(int index, int count) {
  Island& home = island(index);
  std::vector<Individual> migrants;
  for (const int individual : fittest(home.lengths(), count))
    migrants.push_back({home.lengths()[individual], to_bytes(home.tour(individual))});
  return migrants;
}

void Eax::immigrants(int index, const std::vector<Individual>& migrants) {
  Island& home = island(index);
  const std::vector<int> replaced = least_fit(home.lengths(), static_cast<int>(migrants.size()));
  for (std::size_t i = 0; i < replaced.size(); ++i)
    home.replace(replaced[i], from_bytes<int>(migrants[i].genome));
}

LoneRun evolve_alone(const TourSpec& spec, const Placement& placement, std::uint64_t seed, int population,
                     EaxSettings settings, const RunLimits& limits, const Interrupted& interrupted) {
  Communicator alone;
  Timing timing;
  Eax eax({{alone, placement, seed, timing}, Archipelago(1, population, 1, 0)}, spec, std::move(settings));
  bool complete = eax.initialise(interrupted);
  SearchStatus latest = eax.island_status(0);
  std::int64_t evaluations = latest.evaluations;
  for (RunProgress progress(limits, latest.best); complete && !progress.is_at_limit() && !latest.converged;) {
    complete = !interrupted();
    if (!complete || eax.evolve(progress.next_generation()) != Advance::kComplete) continue;
    latest = eax.island_status(0);
    evaluations += latest.evaluations;
    progress.record_generation(latest.best);
  }
  const Individual best = eax.champion(0);
  return {{best.cost, evaluations, complete}, from_bytes<int>(best.genome)};
}

}  // namespace Atoll::tsp
