// What the generational GA needs to know of a problem. It sees genomes as runs of bytes; GaProblem<Gene>
// gives them their type back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/common/gpu.hpp"
#include "kernels/common/random.hpp"

namespace Atoll {

// A problem's kernels and data on one GPU. Calls queue work on the stream and return; pointers are to device
// memory.
class AnyDeviceScorer {
 public:
  virtual ~AnyDeviceScorer() = default;
  virtual void draw_any(const RandomKey& random_key, int first, int count, void* genomes,
                        const gpu::Stream& stream) = 0;
  virtual void score_any(const void* genomes, int count, Cost* costs, std::int64_t generation,
                         const gpu::Stream& stream) = 0;
};

class AnyGaProblem {
 public:
  virtual ~AnyGaProblem() = default;

  // The user's value of one unit of cost; negative where the user maximises.
  virtual double unit() const = 0;

  // Made on a worker's thread, with its GPU current. No call will pass more than `largest_batch` genomes.
  virtual std::unique_ptr<AnyDeviceScorer> device_scorer(int largest_batch) const = 0;

  // Batches sent to a GPU are whole multiples of this many genomes, but for the last.
  virtual int batch_step() const { return 256; }
  // If not, the host draws the first generation even when GPUs score it.
  virtual bool draws_on_device() const { return true; }

  virtual std::size_t genome_bytes() const = 0;
  virtual void draw_any(void* genome, const RandomKey& random_key, int individual) const = 0;
  virtual void breed_any(const void* mother, const void* father, void* child, std::int64_t generation,
                         Random& random) const = 0;
  virtual void score_any(const void* genomes, int count, Cost* costs, std::int64_t generation,
                         int threads) = 0;
  virtual double difference_any(const void* first, const void* second) const = 0;
  virtual bool accepts_any(const void* genome) const = 0;
};

template <class Gene>
class DeviceScorer : public AnyDeviceScorer {
 public:
  // Draws an island's individuals first .. first + count - 1 exactly as GaProblem::draw does.
  virtual void draw(const RandomKey& random_key, int first, int count, Gene* genomes,
                    const gpu::Stream& stream) = 0;
  virtual void score(const Gene* genomes, int count, Cost* costs, std::int64_t generation,
                     const gpu::Stream& stream) = 0;

 private:
  void draw_any(const RandomKey& random_key, int first, int count, void* genomes,
                const gpu::Stream& stream) final {
    draw(random_key, first, count, static_cast<Gene*>(genomes), stream);
  }
  void score_any(const void* genomes, int count, Cost* costs, std::int64_t generation,
                 const gpu::Stream& stream) final {
    score(static_cast<const Gene*>(genomes), count, costs, generation, stream);
  }
};

// The const members are called from many threads at once.
template <class Gene>
class GaProblem : public AnyGaProblem {
 public:
  // Genes from one genome to the next. Any padding is the problem's to fill, the same way every time.
  virtual std::size_t stride() const = 0;

  // An individual of generation 0, drawn from Random(random_key, individual, Purpose::kInitial).
  virtual void draw(Gene* genome, const RandomKey& random_key, int individual) const = 0;

  // Crossover, then mutation.
  virtual void breed(const Gene* mother, const Gene* father, Gene* child, std::int64_t generation,
                     Random& random) const = 0;

  // Scores a rank's whole population on the CPU. A genome's cost must not depend on its place in the batch.
  virtual void score(const Gene* genomes, int count, Cost* costs, std::int64_t generation, int threads) = 0;

  // 0 for genomes that mean the same, about 1 for unrelated ones.
  virtual double difference(const Gene* first, const Gene* second) const = 0;

  // Whether genes from a checkpoint are safe to breed and score.
  virtual bool accepts(const Gene* /*genome*/) const { return true; }

 private:
  std::size_t genome_bytes() const final { return stride() * sizeof(Gene); }
  void draw_any(void* genome, const RandomKey& random_key, int individual) const final {
    draw(static_cast<Gene*>(genome), random_key, individual);
  }
  void breed_any(const void* mother, const void* father, void* child, std::int64_t generation,
                 Random& random) const final {
    breed(static_cast<const Gene*>(mother), static_cast<const Gene*>(father), static_cast<Gene*>(child),
          generation, random);
  }
  void score_any(const void* genomes, int count, Cost* costs, std::int64_t generation, int threads) final {
    score(static_cast<const Gene*>(genomes), count, costs, generation, threads);
  }
  double difference_any(const void* first, const void* second) const final {
    return difference(static_cast<const Gene*>(first), static_cast<const Gene*>(second));
  }
  bool accepts_any(const void* genome) const final { return accepts(static_cast<const Gene*>(genome)); }
};

}  // namespace Atoll
