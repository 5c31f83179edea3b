#include "rank/training/validated_ga.hpp"

#include <Eigen/Core>

#include <algorithm>

#include "support/stopwatch.hpp"

namespace Atoll::rank {
namespace {

// The elite is the best quarter of an island, capped so that averaging stays cheap beside a GPU's generation.
constexpr int kEliteDivisor = 4;
constexpr int kMaxElite = 64;
constexpr int kValidationInterval = 5;  // generations

}  // namespace

ValidatedGa::ValidatedGa(const IslandContext& context, WeightsProblem& problem,
                         const BreedingSettings& breeding, std::unique_ptr<Scorer> validator,
                         const EarlyStopping& early_stopping)
    : Generational(context, problem, breeding),
      led_(context.archipelago.led()),

      weights_problem_(problem),
      stride_(problem.stride()),
      validator_(std::move(validator)),
      early_stopping_(early_stopping),
      states_(led_.size()) {}

bool ValidatedGa::initialise(const Interrupted& interrupted) {
  const bool completed = Generational::initialise(interrupted);
  for (int island = led_.begin; island < led_.end; ++island) {
    const auto* const first =
        genome<float>(island, weights_problem_.seeded() ? 0 : fittest(costs(island), 1).front());
    state_of(island).average.assign(first, first + stride_);
  }
  validate(0);
  return completed;
}

Advance ValidatedGa::evolve(std::int64_t generation) {
  Generational::evolve(generation);
  Stopwatch watch;
  parallel_for(context_.placement.threads, led_.size(), [&](std::int64_t index, int) {
    update_average(led_.begin + static_cast<int>(index), generation);
  });
  context_.timing.breed += watch.lap();
  if (generation % kValidationInterval == 0) validate(generation);
  context_.timing.evaluate += watch.lap();
  return Advance::kComplete;
}

// Generation g has weight g in the average, so early generations fade out without a window size to tune.
void ValidatedGa::update_average(int island, std::int64_t generation) {
  using Genes = Eigen::Map<const Eigen::VectorXf>;
  const auto size = static_cast<Eigen::Index>(stride_);
  const std::vector<int> elite =
      fittest(costs(island), std::clamp<int>(costs(island).size() / kEliteDivisor, 1, kMaxElite));
  Eigen::VectorXf sum = Eigen::VectorXf::Zero(size);
  for (const int member : elite) sum += Genes(genome<float>(island, member), size);
  Eigen::Map<Eigen::VectorXf> average(state_of(island).average.data(), size);
  const float newest_weight = 2 / static_cast<float>(generation + 1);
  average += newest_weight * (sum / static_cast<float>(elite.size()) - average);
  ++state_of(island).record.stalled_generations;
}

void ValidatedGa::validate(std::int64_t generation) {
  if (states_.empty()) return;
  std::vector<float> averages;
  for (const IslandState& state : states_) {
    averages.insert(averages.end(), state.average.begin(), state.average.end());
    // Together, the elite may use more features than any of them.
    weights_problem_.constraints().project(std::span(averages).last(stride_));
  }
  std::vector<Cost> costs(states_.size());
  validator_->score(averages.data(), led_.size(), costs.data());
  for (std::size_t index = 0; index < states_.size(); ++index) {
    IslandState& state = states_[index];
    if (generation == 0) state.record = ValidationRecord::starting_at(costs[index]);
    if (!state.record.add(costs[index], early_stopping_)) continue;
    const std::span<const float> average = std::span(averages).subspan(index * stride_, stride_);
    state.best_average.assign(average.begin(), average.end());
  }
}

SearchStatus ValidatedGa::island_status(int island) {
  SearchStatus report = Generational::island_status(island);
  report.converged = state_of(island).record.has_converged(early_stopping_);
  return report;
}

Individual ValidatedGa::champion(int island) {
  return {state_of(island).record.best_cost, to_bytes(state_of(island).best_average)};
}

Bytes ValidatedGa::save_island(int island) {
  const IslandState& state = state_of(island);
  ByteWriter writer;
  writer.put_array(Generational::save_island(island)).put_array(state.average).put_array(state.best_average);
  return writer.put(state.record).take();
}

void ValidatedGa::load_island(int island, ByteView saved) {
  if (!led_.contains(island)) return;
  ByteReader reader(saved);
  Generational::load_island(island, reader.get_array<std::byte>());
  IslandState& state = state_of(island);
  state = {reader.get_array<float>(), reader.get_array<float>(), reader.get<ValidationRecord>()};
  const auto is_genome = [&](const std::vector<float>& genes) {
    return genes.size() == stride_ && weights_problem_.accepts(genes.data());
  };
  if (!is_genome(state.average) || !is_genome(state.best_average) || !state.record.is_in_range()) {
    throw RunError("the checkpoint holds a model that is not of this problem");
  }
}

}  // namespace Atoll::rank
