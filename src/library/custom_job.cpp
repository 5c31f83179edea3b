#include "library/custom_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "app/results.hpp"
#include "library/custom_problem.hpp"

namespace Atoll {
namespace {

constexpr int kIndividualsPerGpu = 8192;
constexpr int kIndividualsPerRank = 1024;
constexpr std::int64_t kDefaultStall = 500;

Variation resolve_variation(Config& config, Crossover crossover, double crossover_rate,
                            double mutation_rate) {
  config.resolve("ga.crossover_rate", crossover_rate);
  config.resolve("ga.mutation_rate", mutation_rate);
  return {crossover, config.real("ga.crossover_rate"), config.real("ga.mutation_rate")};
}

Variation variation_for(const Permutations& space, Config& config) {
  if (space.size < 1) throw InputError(fmt::format("a permutation cannot have {} items", space.size));
  config.resolve("ga.crossover", "order");
  if (config.text("ga.crossover") != "order") config.reject("ga.crossover", "permutations take order");
  return resolve_variation(config, Crossover::kOrder, 0.5, 0.7);
}

Variation variation_for(const Reals& space, Config& config) {
  if (space.lower.empty() || space.lower.size() != space.upper.size()) {
    throw InputError(fmt::format("there are {} lower and {} upper bounds; give one of each for every gene",
                                 space.lower.size(), space.upper.size()));
  }
  for (std::size_t i = 0; i < space.lower.size(); ++i) {
    if (const double range = space.upper[i] - space.lower[i]; range < 0 || !std::isfinite(range)) {
      throw InputError(fmt::format("gene {} cannot lie from {} to {}; give finite bounds, the lower first", i,
                                   space.lower[i], space.upper[i]));
    }
  }
  config.resolve("ga.crossover", "blend");
  const std::string& crossover = config.text("ga.crossover");
  if (crossover != "blend" && crossover != "uniform")
    config.reject("ga.crossover", "reals take blend or uniform");
  return resolve_variation(config, crossover == "blend" ? Crossover::kBlend : Crossover::kUniform, 0.9,
                           1.0 / static_cast<double>(space.lower.size()));
}

template <class Space, class Gene = typename Space::Gene>
class CustomJob : public Job {
 public:
  CustomJob(const JobSetting& setting, const Definition& definition)
      : config_(setting.config),
        problem_(definition, variation_for(std::get<Space>(definition.space), setting.config)) {
    setting.config.resolve("ga.tournament", std::int64_t{3});
    resolve_islands(setting, setting.placement.on_gpu() ? kIndividualsPerGpu : kIndividualsPerRank);
  }

  std::uint64_t fingerprint() const override { return problem_.fingerprint(); }
  std::int64_t default_stall() const override { return kDefaultStall; }

  std::unique_ptr<Strategy> make_strategy(const Context& context) override {
    return std::make_unique<Generational>(context, problem_, breeding_settings(config_));
  }

  void keep(const Individual& best, const std::filesystem::path& folder) override {
    const std::vector<Gene> genome = from_bytes<Gene>(best.genome);
    write_json(folder / "best.json", {{"fitness", problem_.value(genome.data())}, {"genome", genome}});
  }

  std::string finish(const Outcome& outcome, const std::filesystem::path& folder, Json& result) override {
    keep(outcome.champion, folder);
    const std::vector<Gene> genome = from_bytes<Gene>(outcome.champion.genome);
    const double fitness = problem_.value(genome.data());
    if (std::abs(outcome.champion.cost) == kLargestCost) {
      throw RunError(
          fmt::format("the best fitness, {}, is not a number or is too large for a resolution of {}, "
                      "so the search was blind; mend the function or raise the resolution",
                      fitness, std::abs(problem_.unit())));
    }
    result["best"] = fitness;
    return fmt::format("fitness {}\ngenome {}\n", fitness, fmt::join(genome, " "));
  }

 private:
  const Config& config_;
  CustomProblem<Space> problem_;
};

}  // namespace

std::unique_ptr<Job> make_custom_job(const JobSetting& setting, const Definition& definition) {
  if (std::holds_alternative<Reals>(definition.space))
    return std::make_unique<CustomJob<Reals>>(setting, definition);
  return std::make_unique<CustomJob<Permutations>>(setting, definition);
}

}  // namespace Atoll
