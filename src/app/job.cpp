#include "app/job.hpp"

#include <algorithm>

namespace Atoll {

BreedingSettings breeding_settings(const Config& config) {
  return {config.text("ga.selection") == "roulette" ? Selection::kRoulette : Selection::kTournament,
          config.count("ga.tournament"), config.count("ga.elites")};
}

void resolve_islands(const JobSetting& setting, int per_worker) {
  constexpr std::int64_t kSmallestAutomaticIsland = 8;
  Config& config = setting.config;
  const std::int64_t workers = setting.placement.total_workers;
  const std::int64_t islands = config.find<std::int64_t>("islands.count").value_or(workers);
  config.resolve("ga.population", std::max(per_worker * workers, islands * kSmallestAutomaticIsland));
  config.resolve(
      "islands.count",
      std::clamp<std::int64_t>(config.integer("ga.population") / kSmallestAutomaticIsland, 1, workers));
}

}  // namespace Atoll
