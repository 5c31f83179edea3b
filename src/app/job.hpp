// What the command line needs of a problem: it ties config keys, a strategy and result files together.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "app/config.hpp"
#include "app/console.hpp"
#include "engine/generational.hpp"
#include "engine/run_loop.hpp"
#include "io/json.hpp"

namespace Atoll {

// All of it outlives the job. The console speaks on the root rank only.
struct JobSetting {
  Config& config;
  Communicator& communicator;
  const Placement& placement;
  Console& console;
};

// Every rank makes one. Making it loads the data and resolves the automatic keys that the run will read:
// ga.population, ga.crossover, islands.count and the like. When resuming they already have their values.
class Job {
 public:
  virtual ~Job() = default;

  // Of the data that shapes the result. A resume refuses another.
  virtual std::uint64_t fingerprint() const = 0;

  // The stop.stall of a run that has no other end, or 0 if, and only if, the strategy can converge by itself.
  virtual std::int64_t default_stall() const = 0;

  // Called once. The job outlives the strategy.
  virtual std::unique_ptr<Strategy> make_strategy(const Context& context) = 0;

  // On the root rank, now and then: writes the best answer so far.
  virtual void keep(const Individual& best, const std::filesystem::path& folder) = 0;

  // On the root rank, at the end: writes the answer, sets `best` and the problem's own fields in the result,
  // and returns the lines for standard output.
  virtual std::string finish(const Outcome& outcome, const std::filesystem::path& folder, Json& result) = 0;
};

// These refuse what is wrong whatever the data, and go before making the job.
void check_tsp_keys(const Config& config);
void check_rank_keys(const Config& config);

std::unique_ptr<Job> make_tsp_job(const JobSetting& setting);
std::unique_ptr<Job> make_rank_job(const JobSetting& setting);

// From ga.selection, ga.tournament and ga.elites.
BreedingSettings breeding_settings(const Config& config);

// Resolves islands.count to one per worker, and ga.population to `per_worker` for each of them.
void resolve_islands(const JobSetting& setting, int per_worker);

}  // namespace Atoll
