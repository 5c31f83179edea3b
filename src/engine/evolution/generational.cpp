#include "engine/evolution/generational.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <thread>

#include "support/hash.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {
namespace {

// Enough batches that a GPU scores one while the next is bred, and enough slices to balance the threads.
constexpr int kBatchesPerWorker = 4;
constexpr int kSlicesPerThread = 8;
constexpr int kMaxSliceSize = 64;
constexpr int kDiversitySamples = 4;  // pairs of individuals
// Below this, a batch's launches cost more than its overlap saves.
constexpr std::size_t kMinBatchBytes = 1 << 19;
// Selection subtracts one cost from another.
constexpr Cost kCostLimit = std::numeric_limits<Cost>::max() / 2;

}  // namespace

Generational::Generational(const IslandContext& context, AnyGaProblem& problem,
                           const BreedingSettings& settings)
    : IslandSearch(context),
      problem_(problem),
      settings_(settings),
      genome_bytes_(problem.genome_bytes()),
      islands_(context.archipelago.led()),
      offsets_{0},
      parents_(islands_.size()) {
  for (int island = islands_.begin; island < islands_.end; ++island) {
    offsets_.push_back(size() + context.archipelago.size_of(island));
  }
  if (size() == 0) return;
  const Placement& placement = context.placement;
  const std::size_t needed = 2 * (genome_bytes_ + sizeof(Cost)) * size();
  if (needed > placement.host_memory) {
    throw InputError(fmt::format("the population needs {} MiB on a rank that has {} MiB; lower ga.population",
                                 needed >> 20, placement.host_memory >> 20));
  }
  if (placement.on_gpu()) gpu::select(placement.gpus.front());  // pinning uses the current device
  for (Generation* generation : {&current_, &next_}) {
    *generation = {{genome_bytes_ * size(), placement.on_gpu()}, {std::size_t(size()), placement.on_gpu()}};
  }
  slice_size_ = std::clamp(size() / (placement.threads * kSlicesPerThread), 1, kMaxSliceSize);
  if (!placement.on_gpu()) return;

  const auto workers = static_cast<int>(placement.gpus.size());
  const int worthwhile = std::max(divide_up(size(), workers * kBatchesPerWorker),
                                  static_cast<int>(kMinBatchBytes / genome_bytes_));
  batch_size_ = round_up(std::min(worthwhile, divide_up(size(), workers)), problem.batch_step());
  pipelines_.resize(workers);
  on_each_gpu(placement.gpus, [&](int worker) {
    pipelines_[worker] =
        std::make_unique<DevicePipeline>(problem, divide_up(size(), batch_size_ * workers), batch_size_);
  });
}

bool Generational::initialise(const Interrupted& /*interrupted*/) {
  for (int island = islands_.begin; island < islands_.end; ++island) draw(island);
  fill_next([](Range) {}, 0);
  return true;
}

Advance Generational::evolve(std::int64_t generation) {
  const Stopwatch watch;
  parallel_for(context_.placement.threads, islands_.size(), [&](std::int64_t index, int) {
    const std::span<const Cost> scores = costs(islands_.begin + static_cast<int>(index));
    parents_[index] = {Selector(scores, settings_.selection, settings_.tournament_size),
                       fittest(scores, std::min(settings_.elites, static_cast<int>(scores.size() / 2)))};
  });
  context_.timing.breed += watch.seconds();
  fill_next([&](Range children) { breed(children, generation); }, generation);
  return Advance::kComplete;
}

void Generational::draw(int island) {
  const RandomKey random_key{context_.seed, island, 0};
  const int count = context_.archipelago.size_of(island);
  if (pipelines_.empty() || !problem_.draws_on_device()) {
    return parallel_for(context_.placement.threads, count, [&](std::int64_t member, int) {
      problem_.draw_any(genome_at(next_, offset_of(island) + member), random_key, static_cast<int>(member));
    });
  }
  on_each_gpu(context_.placement.gpus, [&](int worker) {
    const Range part = block_range(count, static_cast<int>(pipelines_.size()), worker);
    pipelines_[worker]->draw(random_key, part.begin, part.size(),
                             genome_at(next_, offset_of(island) + part.begin));
  });
}

void Generational::breed(Range children, std::int64_t generation) const {
  auto local = std::ranges::upper_bound(offsets_, children.begin) - offsets_.begin() - 1;
  for (int child = children.begin; child < children.end; ++child) {
    if (child == offsets_[local + 1]) ++local;
    const auto& [selector, elite] = parents_[local];
    const auto parent = [&](int member) { return genome_at(current_, offsets_[local] + member); };
    const int member = child - offsets_[local];
    if (member < std::ssize(elite)) {
      std::memcpy(genome_at(next_, child), parent(elite[member]), genome_bytes_);
      continue;
    }
    Random random({context_.seed, islands_.begin + static_cast<int>(local), generation}, member,
                  Purpose::kBreeding);
    const int mother = selector.pick(random);
    const int father = selector.pick(random);
    problem_.breed_any(parent(mother), parent(father), genome_at(next_, child), generation, random);
  }
}

// Fills the next generation slice by slice, scores it, and makes it the current one.
void Generational::fill_next(const std::function<void(Range)>& fill, std::int64_t generation) {
  if (size() == 0) return;
  if (pipelines_.empty()) {
    fill_on_cpu(fill, generation);
  } else {
    fill_on_gpus(fill, generation);
  }
  std::swap(current_, next_);
}

void Generational::fill_on_cpu(const std::function<void(Range)>& fill, std::int64_t generation) {
  Stopwatch watch;
  const int slices = divide_up(size(), slice_size_);
  parallel_for(context_.placement.threads, slices,
               [&](std::int64_t slice, int) { fill(block_range(size(), slices, static_cast<int>(slice))); });
  context_.timing.breed += watch.lap();
  problem_.score_any(next_.genomes.data(), size(), next_.costs.data(), generation,
                     context_.placement.threads);
  context_.timing.evaluate += watch.lap();
}

void Generational::fill_on_gpus(const std::function<void(Range)>& fill, std::int64_t generation) {
  const Stopwatch watch;
  const int batches = divide_up(size(), batch_size_);
  const int slices_per_batch = divide_up(batch_size_, slice_size_);
  const auto batch_at = [&](int batch) {
    return Range{batch * batch_size_, std::min(size(), (batch + 1) * batch_size_)};
  };
  std::vector<std::atomic<int>> slices_done(batches);
  std::atomic<int> next_slice = 0;
  const auto fill_one_slice = [&] {
    if (next_slice >= batches * slices_per_batch) return false;
    const int slice = next_slice++;
    if (slice >= batches * slices_per_batch) return false;
    const Range batch = batch_at(slice / slices_per_batch);
    const Range part = block_range(batch.size(), slices_per_batch, slice % slices_per_batch);
    // Counted even if filling throws, or a worker would wait for ever.
    const std::unique_ptr<std::atomic<int>, decltype([](std::atomic<int>* done) { ++*done; })> count(
        &slices_done[slice / slices_per_batch]);
    fill({batch.begin + part.begin, batch.begin + part.end});
    return true;
  };

  const auto workers = static_cast<int>(pipelines_.size());
  in_parallel(context_.placement.threads, [&](int thread) {
    if (thread < workers) gpu::select(context_.placement.gpus[thread]);
    for (int index = thread; thread < workers && index < batches; index += workers) {
      while (slices_done[index] < slices_per_batch) {
        if (!fill_one_slice()) std::this_thread::yield();
      }
      const Range batch = batch_at(index);
      pipelines_[thread]->submit(genome_at(next_, batch.begin), batch.size(), &next_.costs[batch.begin],
                                 generation);
    }
    while (fill_one_slice()) {
    }
    if (thread >= workers) return;
    const double bred = watch.seconds();
    const DevicePipeline::Seconds device = pipelines_[thread]->finish();
    if (thread > 0) return;
    context_.timing.breed += bred;
    context_.timing.transfer += device.transfer;
    context_.timing.evaluate += device.evaluate;
  });
}

SearchStatus Generational::island_status(int island) {
  const std::span<const Cost> scores = costs(island);
  const auto count = static_cast<int>(scores.size());
  // Children are bred independently, so the last few neighbours are as good as a random sample of pairs.
  const int samples = std::min(kDiversitySamples, count / 2);
  double diversity = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const int index = offset_of(island) + count - 1 - 2 * sample;
    diversity +=
        problem_.difference_any(genome_at(current_, index), genome_at(current_, index - 1)) / samples;
  }
  return {std::ranges::min(scores), mean_of(scores), diversity, count};
}

std::vector<Individual> Generational::emigrants(int island, int count) {
  std::vector<Individual> chosen;
  for (const int member : fittest(costs(island), count)) {
    chosen.push_back(
        {costs(island)[member], to_bytes(genomes_of(island).subspan(member * genome_bytes_, genome_bytes_))});
  }
  return chosen;
}

void Generational::immigrants(int island, const std::vector<Individual>& arrivals) {
  if (!islands_.contains(island)) return;
  const std::vector<int> replaced = least_fit(costs(island), static_cast<int>(arrivals.size()));
  for (std::size_t i = 0; i < replaced.size(); ++i) {
    const int index = offset_of(island) + replaced[i];
    current_.costs[index] = arrivals[i].cost;
    std::memcpy(genome_at(current_, index), arrivals[i].genome.data(), genome_bytes_);
  }
}

std::uint64_t Generational::island_hash(int island) { return Hash().add(genomes_of(island)).value(); }

Bytes Generational::save_island(int island) {
  return ByteWriter().put_array(costs(island)).put_array(genomes_of(island)).take();
}

void Generational::load_island(int island, ByteView saved) {
  if (!islands_.contains(island)) return;
  ByteReader reader(saved);
  const std::vector<Cost> scores = reader.get_array<Cost>();
  const Bytes genomes = reader.get_array<std::byte>();
  if (scores.size() != costs(island).size() || genomes.size() != genomes_of(island).size()) {
    throw RunError("the checkpoint holds an island of another size");
  }
  std::ranges::copy(scores, &current_.costs[offset_of(island)]);
  std::ranges::copy(genomes, genome_at(current_, offset_of(island)));
  for (int member = 0; member < std::ssize(scores); ++member) {
    if (scores[member] < -kCostLimit || scores[member] > kCostLimit ||
        !problem_.accepts_any(genome_at(current_, offset_of(island) + member))) {
      throw RunError("the checkpoint holds an individual that is not of this problem");
    }
  }
}

std::span<const Cost> Generational::costs(int island) const {
  return {&current_.costs[offset_of(island)], std::size_t(context_.archipelago.size_of(island))};
}

ByteView Generational::genomes_of(int island) const {
  return {genome_at(current_, offset_of(island)), costs(island).size() * genome_bytes_};
}

}  // namespace Atoll
