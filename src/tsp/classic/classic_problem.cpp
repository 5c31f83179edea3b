#include "tsp/classic/classic_problem.hpp"

#include <limits>

#include "cluster/threads.hpp"
#include "kernels/common/permutation.hpp"
#include "kernels/tsp/tour_kernels.hpp"
#include "tsp/classic/tour_lengths.hpp"

namespace Atoll::tsp {
namespace {

// Batches for a GPU are multiples of a warp of tours.
constexpr int kBatchStep = 32;

bool fits_short_genes(int cities) { return cities - 1 <= std::numeric_limits<std::uint16_t>::max(); }

template <class Gene>
class TourScorer : public DeviceScorer<Gene> {
 public:
  TourScorer(const Metric& metric, const std::vector<Gene>& warm_start)
      : kernels_(metric), warm_start_(warm_start) {}

  void draw(const RandomKey& random_key, int first, int count, Gene* genomes,
            const gpu::Stream& stream) override {
    kernels_.draw(random_key, first, count, genomes, stream);
    if (random_key.island == 0 && first == 0) stream.copy(genomes, warm_start_.data(), warm_start_.size());
  }

  void score(const Gene* genomes, int count, Cost* costs, std::int64_t /*generation*/,
             const gpu::Stream& stream) override {
    kernels_.measure(genomes, count, costs, stream);
  }

 private:
  TourKernels<Gene> kernels_;
  const std::vector<Gene>& warm_start_;  // the problem's, so it outlives the copy that `draw` queues
};

template <class Gene>
class ClassicProblem : public GaProblem<Gene> {
 public:
  ClassicProblem(const Metric& metric, const PermutationRates& rates, const Tour& warm_start)
      : metric_(metric),
        cities_(metric.size),
        rates_(rates),
        warm_start_(warm_start.begin(), warm_start.end()) {
    if (!warm_start.empty()) warm_start_.resize(tour_stride(cities_), warm_start.front());
  }

  double unit() const override { return 1 / metric_.scale; }
  std::size_t stride() const override { return tour_stride(cities_); }
  int batch_step() const override { return kBatchStep; }

  std::unique_ptr<AnyDeviceScorer> device_scorer(int /*largest_batch*/) const override {
    return std::make_unique<TourScorer<Gene>>(metric_, warm_start_);
  }

  void draw(Gene* genome, const RandomKey& random_key, int individual) const override {
    draw_genome(Shuffle{cities_, stride()}, random_key, individual, genome);
    if (random_key.island == 0 && individual == 0) std::ranges::copy(warm_start_, genome);
  }

  bool accepts(const Gene* genome) const override {
    return is_permutation(genome, cities_) &&
           std::all_of(genome + cities_, genome + stride(), [&](Gene gene) { return gene == genome[0]; });
  }

  void breed(const Gene* mother, const Gene* father, Gene* child, std::int64_t /*generation*/,
             Random& random) const override {
    breed_permutation(mother, father, child, cities_, rates_, random, /*cyclic=*/true);
    pad_permutation({cities_, stride()}, child);
  }

  void score(const Gene* genomes, int count, Cost* costs, std::int64_t /*generation*/, int threads) override {
    in_parallel(threads, [&](int thread) {
      const Range tours = block_range(count, threads, thread);
      for (int i = tours.begin; i < tours.end; ++i) costs[i] = tour_length(metric_, genomes + i * stride());
    });
  }

  // The fraction of one tour's edges that the other lacks.
  double difference(const Gene* first, const Gene* second) const override {
    std::vector<Gene> next(cities_);
    for (int i = 0; i < cities_; ++i) next[first[i]] = first[i + 1];
    int lacking = 0;
    for (int i = 0; i < cities_; ++i)
      lacking += (next[second[i]] != second[i + 1]) & (next[second[i + 1]] != second[i]);
    return static_cast<double>(lacking) / cities_;
  }

 private:
  Metric metric_;
  int cities_;
  PermutationRates rates_;
  std::vector<Gene> warm_start_;  // a padded genome, or empty
};

template <class Gene>
Tour decode(const std::byte* genome, int cities) {
  const auto* const genes = reinterpret_cast<const Gene*>(genome);
  return {genes, genes + cities};
}

}  // namespace

std::unique_ptr<AnyGaProblem> make_classic_problem(const Metric& metric, const PermutationRates& rates,
                                                   const Tour& warm_start) {
  if (fits_short_genes(metric.size))
    return std::make_unique<ClassicProblem<std::uint16_t>>(metric, rates, warm_start);
  return std::make_unique<ClassicProblem<std::uint32_t>>(metric, rates, warm_start);
}

Tour decode_genome(const std::byte* genome, int cities) {
  return fits_short_genes(cities) ? decode<std::uint16_t>(genome, cities)
                                  : decode<std::uint32_t>(genome, cities);
}

}  // namespace Atoll::tsp
