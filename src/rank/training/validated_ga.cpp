#include "rank/training/validated_ga.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <array>

#include "support/stopwatch.hpp"

namespace Atoll::rank {
namespace {

constexpr int kMaxElite = 64;
constexpr int kGenerationsPerCheck = 5;
constexpr std::int64_t kLargestCounter = std::int64_t{1} << 60;

}  // namespace

ValidatedGa::ValidatedGa(const Context& context, WeightsProblem& problem, const BreedingSettings& breeding,
                         std::unique_ptr<Scorer> validator, const Validation& validation)
    : Generational(context, problem, breeding),
      led_(context.archipelago.led()),
      threads_(context.placement.threads),
      timing_(context.timing),
      weights_(problem),
      stride_(problem.stride()),
      validator_(std::move(validator)),
      validation_(validation),
      records_(led_.size()) {}

bool ValidatedGa::initialise(const Interrupted& interrupted) {
  const bool whole = Generational::initialise(interrupted);
  for (int island = led_.begin; island < led_.end; ++island) {
    const auto* const first =
        genome<float>(island, weights_.seeded() ? 0 : fittest(costs(island), 1).front());
    record_of(island).average.assign(first, first + stride_);
  }
  validate(0);
  return whole;
}

void ValidatedGa::step(std::int64_t generation) {
  Generational::step(generation);
  Stopwatch watch;
  parallel_for(threads_, led_.size(), [&](std::int64_t index, int) {
    average_in(led_.begin + static_cast<int>(index), generation);
  });
  timing_.breed += watch.lap();
  if (generation % kGenerationsPerCheck == 0) validate(generation);
  timing_.evaluate += watch.lap();
}

// Generations count in proportion to their number, so the start fades without a window to choose.
void ValidatedGa::average_in(int island, std::int64_t generation) {
  using Genes = Eigen::Map<const Eigen::VectorXf>;
  const auto size = static_cast<Eigen::Index>(stride_);
  const std::vector<int> elite =
      fittest(costs(island), std::clamp<int>(costs(island).size() / 4, 1, kMaxElite));
  Eigen::VectorXf sum = Eigen::VectorXf::Zero(size);
  for (const int member : elite) sum += Genes(genome<float>(island, member), size);
  Eigen::Map<Eigen::VectorXf> average(record_of(island).average.data(), size);
  average += 2 / static_cast<float>(generation + 1) * (sum / static_cast<float>(elite.size()) - average);
  ++record_of(island).idle;
}

void ValidatedGa::validate(std::int64_t generation) {
  if (records_.empty()) return;
  std::vector<float> averages;
  for (const Record& record : records_)
    averages.insert(averages.end(), record.average.begin(), record.average.end());
  std::vector<Cost> costs(records_.size());
  validator_->score(averages.data(), led_.size(), costs.data());
  for (std::size_t index = 0; index < records_.size(); ++index) {
    Record& record = records_[index];
    if (generation > 0 && costs[index] > record.cost) continue;
    record.chosen = record.average;
    record.cost = costs[index];
    if (generation > 0 && record.milestone - record.cost < validation_.least_progress) continue;
    record.milestone = record.cost;
    record.idle = 0;
  }
}

IslandStatistics ValidatedGa::report(int island) {
  IslandStatistics report = Generational::report(island);
  report.converged = validation_.patience > 0 && record_of(island).idle >= validation_.patience;
  return report;
}

Individual ValidatedGa::champion(int island) {
  return {record_of(island).cost, to_bytes(record_of(island).chosen)};
}

Bytes ValidatedGa::save(int island) {
  const Record& record = record_of(island);
  ByteWriter writer;
  writer.put_array(Generational::save(island)).put_array(record.average).put_array(record.chosen);
  return writer.put(record.cost).put(record.milestone).put(record.idle).take();
}

void ValidatedGa::load(int island, ByteView saved) {
  if (!led_.contains(island)) return;
  ByteReader reader(saved);
  Generational::load(island, reader.get_array<std::byte>());
  Record& record = record_of(island);
  record = {reader.get_array<float>(), reader.get_array<float>(), reader.get<Cost>(), reader.get<Cost>(),
            reader.get<std::int64_t>()};
  const auto is_genome = [&](const std::vector<float>& genes) {
    return genes.size() == stride_ && weights_.accepts(genes.data());
  };
  const auto is_sane = [](std::int64_t count) { return -kLargestCounter < count && count < kLargestCounter; };
  if (!is_genome(record.average) || !is_genome(record.chosen) ||
      !std::ranges::all_of(std::array{record.cost, record.milestone, record.idle}, is_sane)) {
    throw RunError("the checkpoint holds a model that is not of this problem");
  }
}

}  // namespace Atoll::rank
