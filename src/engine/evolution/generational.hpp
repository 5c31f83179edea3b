// The generational GA: keep the elite, breed the rest from selected parents, score everyone.
//
// All of a rank's threads breed. With GPUs, each worker thread sends off a batch as soon as it is bred and
// breeds while it waits, so breeding, transfer and kernels overlap.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "engine/evolution/device_pipeline.hpp"
#include "engine/evolution/ga_problem.hpp"
#include "engine/evolution/islands.hpp"
#include "engine/evolution/selection.hpp"

namespace Atoll {

struct BreedingSettings {
  Selection selection{};
  int tournament_size = 1;
  int elites = 0;  // per island, and never more than half of it
};

// Resolves ga.tournament.
inline BreedingSettings resolve_breeding(GaOptions& ga, int tournament_size) {
  return {ga.selection, resolve(ga.tournament, tournament_size), ga.elites};
}

class Generational : public IslandSearch {
 public:
  // The problem must outlive the search.
  Generational(const IslandContext& context, AnyGaProblem& problem, const BreedingSettings& settings);

  double unit() const override { return problem_.unit(); }
  bool may_converge() const override { return false; }
  bool initialise(const Interrupted& interrupted) override;
  Advance evolve(std::int64_t generation) override;
  SearchStatus island_status(int island) override;
  std::vector<Individual> emigrants(int island, int count) override;

  std::uint64_t island_hash(int island) override;
  Bytes save_island(int island) override;
  void immigrants(int island, const std::vector<Individual>& arrivals) override;
  void load_island(int island, ByteView saved) override;

  // The current generation of an island that this rank leads.
  std::span<const Cost> costs(int island) const;
  template <class Gene>
  const Gene* genome(int island, int member) const {
    return reinterpret_cast<const Gene*>(genome_at(current_, offset_of(island) + member));
  }

 private:
  // The rank's islands, one after another.
  struct Generation {
    gpu::HostBuffer<std::byte> genomes;
    gpu::HostBuffer<Cost> costs;
  };

  struct Parents {
    Selector selector;
    std::vector<int> elite;
  };

  int offset_of(int island) const { return offsets_[island - islands_.begin]; }
  int size() const { return offsets_.back(); }
  std::byte* genome_at(const Generation& generation, int index) const {
    return generation.genomes.data() + index * genome_bytes_;
  }
  ByteView genomes_of(int island) const;

  void draw(int island);
  void breed(Range children, std::int64_t generation) const;
  void fill_on_cpu(const std::function<void(Range)>& fill, std::int64_t generation);
  void fill_on_gpus(const std::function<void(Range)>& fill, std::int64_t generation);
  void fill_next(const std::function<void(Range)>& fill, std::int64_t generation);

  AnyGaProblem& problem_;
  BreedingSettings settings_;
  std::size_t genome_bytes_;
  Range islands_;
  std::vector<int> offsets_;
  Generation current_;
  Generation next_;
  std::vector<Parents> parents_;
  int slice_size_ = 1;  // what a thread breeds at a time
  int batch_size_ = 1;  // what a GPU scores at a time
  std::vector<std::unique_ptr<DevicePipeline>> pipelines_;
};

}  // namespace Atoll
