// A user's definition as the generational GA sees it.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "cluster/threads.hpp"
#include "custom/definition.hpp"
#include "custom/operators.hpp"
#include "engine/evolution/ga_problem.hpp"
#include "support/hash.hpp"

namespace Atoll {

class HostMemory : public Memory {
 public:
  // Of everything copied so far.
  Hash hash() const {
    Hash hash;
    for (const Bytes& table : tables_) hash.add(table);
    return hash;
  }

 private:
  const void* copy_bytes(const void* items, std::size_t size) override {
    return tables_.emplace_back(to_bytes(ByteView(static_cast<const std::byte*>(items), size))).data();
  }

  std::vector<Bytes> tables_;
};

// On the current GPU.
class DeviceMemory : public Memory {
  const void* copy_bytes(const void* items, std::size_t size) override {
    return tables_.emplace_back(static_cast<const std::byte*>(items), size).data();
  }

  std::vector<gpu::DeviceBuffer<std::byte>> tables_;
};

inline Domain<int> domain_in(Memory& /*memory*/, const Permutations& space) { return {space.size}; }

inline Domain<double> domain_in(Memory& memory, const Reals& space) {
  return {static_cast<int>(space.lower.size()), memory.copy(space.lower), memory.copy(space.upper)};
}

// A definition with its tables in one kind of memory.
template <class Space, class MemoryKind>
struct BoundProblem {
  explicit BoundProblem(const Definition& definition)
      : domain(domain_in(memory, std::get<Space>(definition.space))), fitness(definition.bind(memory)) {}

  MemoryKind memory;
  Domain<typename Space::Gene> domain;
  BoundFitness fitness;
};

template <class Space, class Gene = typename Space::Gene>
class CustomScorer : public DeviceScorer<Gene> {
 public:
  explicit CustomScorer(const Definition& definition) : unit_(definition.unit), device_(definition) {}

  void draw(const RandomKey& random_key, int first, int count, Gene* genomes,
            const gpu::Stream& stream) override {
    draw_on_device(device_.domain, random_key, first, count, genomes, stream);
  }

  void score(const Gene* genomes, int count, Cost* costs, std::int64_t /*generation*/,
             const gpu::Stream& stream) override {
    device_.fitness.score_on_device({genomes, std::size_t(device_.domain.size), count, unit_, costs}, stream);
  }

 private:
  double unit_;
  BoundProblem<Space, DeviceMemory> device_;
};

template <class Space, class Gene = typename Space::Gene>
class CustomProblem : public GaProblem<Gene> {
 public:
  CustomProblem(Definition definition, const Variation& variation)
      : definition_(std::move(definition)), variation_(variation), host_(definition_) {}

  double value(const Gene* genome) const { return host_.fitness.value(genome); }

  // Code cannot be hashed, so a few of its values stand in for it.
  std::uint64_t fingerprint() const {
    constexpr int kProbes = 4;
    Hash hash = host_.memory.hash().add(stride()).add(std::bit_cast<std::uint64_t>(unit()));
    std::vector<Gene> genome(stride());
    for (int probe = 0; probe < kProbes; ++probe) {
      draw(genome.data(), {}, probe);
      // In single precision, since two hosts' maths libraries may differ in the last bit.
      hash.add(std::bit_cast<std::uint32_t>(static_cast<float>(cost_of(value(genome.data()), unit()))));
    }
    return hash.value();
  }

  double unit() const override { return definition_.unit; }
  std::size_t stride() const override { return host_.domain.size; }

  std::unique_ptr<AnyDeviceScorer> device_scorer(int /*largest_batch*/) const override {
    return std::make_unique<CustomScorer<Space>>(definition_);
  }

  void draw(Gene* genome, const RandomKey& random_key, int individual) const override {
    draw_genome(host_.domain, random_key, individual, genome);
  }

  void breed(const Gene* mother, const Gene* father, Gene* child, std::int64_t /*generation*/,
             Random& random) const override {
    breed_genome(host_.domain, variation_, mother, father, child, random);
  }

  void score(const Gene* genomes, int count, Cost* costs, std::int64_t /*generation*/, int threads) override {
    constexpr int kSlicesPerThread = 8;  // fitness functions may differ in cost from genome to genome
    const int slices = std::min(count, kSlicesPerThread * threads);
    parallel_for(threads, slices, [&](std::int64_t slice, int) {
      const Range mine = block_range(count, slices, static_cast<int>(slice));
      for (int i = mine.begin; i < mine.end; ++i) costs[i] = cost_of(value(genomes + i * stride()), unit());
    });
  }

  double difference(const Gene* first, const Gene* second) const override {
    return genome_difference(host_.domain, first, second);
  }

  bool accepts(const Gene* genome) const override { return is_valid(host_.domain, genome); }

 private:
  Definition definition_;
  Variation variation_;
  BoundProblem<Space, HostMemory> host_;
};

}  // namespace Atoll
