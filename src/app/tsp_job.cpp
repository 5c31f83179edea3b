#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/job.hpp"
#include "app/tsp_input.hpp"
#include "io/output_file.hpp"
#include "support/hash.hpp"
#include "tsp/classic/tour_problem.hpp"
#include "tsp/eax/sizing.hpp"
#include "tsp/eax/strategy.hpp"
#include "tsp/io/route_files.hpp"
#include "tsp/io/tour_file.hpp"
#include "tsp/trivial.hpp"

namespace Atoll {
namespace {

constexpr int kClassicGenes = 1 << 22;  // for each worker
constexpr std::int64_t kClassicTournament = 3;
constexpr PermutationRates kClassicRates{.crossover = 0.85, .mutation = 0.1};
constexpr std::int64_t kClassicStall = 300;

class TspJob : public Job {
 public:
  explicit TspJob(const JobSetting& setting)
      : setting_(setting),
        config_(setting.config),
        reading_(read_instance(config_, setting.console)),
        instance_(reading_.instance),
        route_(route_of(config_, instance_)),
        trivial_(tsp::trivial_tour(route_)) {
    setting.console.note(fmt::format("read {} cities as {}{}", instance_.size, reading_.as,
                                     route_.directed() ? ", with one-way distances" : ""));
    if (config_.has("tsp.initial")) read_warm_start();
    config_.resolve("ga.crossover", "eax");
    classic_ = config_.text("ga.crossover") == "order";
    classic_ ? resolve_classic() : resolve_eax();
  }

  std::uint64_t fingerprint() const override {
    return Hash().add(instance_.fingerprint()).add(bytes_of(warm_start_)).value();
  }

  std::int64_t default_stall() const override { return classic_ ? kClassicStall : 0; }

  std::unique_ptr<Strategy> make_strategy(const Context& context) override {
    if (trivial_) return tsp::make_solved(route_, *trivial_);
    if (!classic_) {
      return std::make_unique<tsp::Eax>(
          context, route_,
          tsp::EaxSettings{config_.count("tsp.children"), config_.real("tsp.adoption"), warm_start_});
    }
    problem_ = tsp::make_tour_problem(
        route_.metric(), {config_.real("ga.crossover_rate"), config_.real("ga.mutation_rate")}, warm_start_);
    return std::make_unique<Generational>(context, *problem_, breeding_settings(config_));
  }

  void keep(const Individual& best, const std::filesystem::path& folder) override {
    write_file(folder / "best.tour", tsp::format_tour(itinerary_of(best)));
  }

  std::string finish(const Outcome& outcome, const std::filesystem::path& folder, Json& result) override {
    const tsp::Itinerary itinerary = itinerary_of(outcome.champion);
    write_file(folder / "best.tour", tsp::format_tour(itinerary));
    write_file(folder / "route.csv", tsp::route_csv(itinerary, setting_.placement.threads));
    if (instance_.norm == tsp::Norm::kSphere)
      write_file(folder / "route.geojson", tsp::route_geojson(itinerary));

    if (!itinerary.is_passable()) {
      setting_.console.warn(
          "no tour was found that avoids every missing road; route.csv shows those that it takes");
    }
    result["best"] = itinerary.is_whole() ? Json(static_cast<Cost>(itinerary.length()))
                                          : Json(static_cast<double>(itinerary.length()));
    result["instance"] = instance_.name;
    result["cities"] = instance_.size;
    result["passable"] = itinerary.is_passable();
    return itinerary.length_text() + "\n";
  }

 private:
  void read_warm_start() {
    warm_start_ = tsp::read_tour(config_.path("tsp.initial"), instance_.size).tour;
    if (const auto fault = route_.fault_of(warm_start_))
      config_.reject("tsp.initial", *fault + "; start from a tour that has it");
  }

  void resolve_classic() {
    if (!route_.fixed_edges().empty()) config_.reject("ga.crossover", "fixed edges need ga.crossover=eax");
    resolve_islands(setting_, std::clamp(kClassicGenes / instance_.size, 1024, 16384));
    config_.resolve("ga.tournament", kClassicTournament);
    config_.resolve("ga.crossover_rate", kClassicRates.crossover);
    config_.resolve("ga.mutation_rate", kClassicRates.mutation);
  }

  void resolve_eax() {
    const Placement& placement = setting_.placement;
    const int cities = instance_.size * (route_.directed() ? 2 : 1);
    config_.resolve("islands.count", std::int64_t{1});
    const tsp::Sizing sizing(setting_.communicator, placement, cities, config_.count("islands.count"));
    const tsp::EaxSize size = sizing.automatic(config_.find<double>("stop.seconds"));
    config_.resolve("ga.population", std::int64_t{size.population});
    config_.resolve("tsp.children", std::int64_t{size.children});
    config_.resolve("tsp.adoption", size.adoption);
    if (trivial_) return;

    const int population = config_.count("ga.population");
    if (sizing.bytes_needed(population) > sizing.bytes_at_hand()) {
      config_.reject("ga.population",
                     fmt::format("this needs {:.0f} MiB of {} memory, and there are {:.0f} MiB; lower it",
                                 sizing.bytes_needed(population) / 0x1p20,
                                 placement.on_gpu() ? "GPU" : "host", sizing.bytes_at_hand() / 0x1p20));
    }
    if (placement.on_gpu() && placement.total_workers > tsp::Sizing::useful_gpus(population)) {
      setting_.console.warn(
          fmt::format("a population of {} keeps only {} GPU(s) busy, so more cannot shorten the run; raise "
                      "ga.population for a surer result, or run other seeds on them",
                      population, tsp::Sizing::useful_gpus(population)));
    }
  }

  // The search sees real distances in fixed point, and may keep no elite, so the warm start has the last
  // word.
  tsp::Itinerary itinerary_of(const Individual& best) const {
    const auto measured = [&](tsp::Tour tour) {
      return tsp::Itinerary(route_, route_.present(std::move(tour)));
    };
    tsp::Itinerary found = measured(problem_ ? tsp::decode_genome(best.genome.data(), instance_.size)
                                             : from_bytes<int>(best.genome));
    if (warm_start_.empty()) return found;
    tsp::Itinerary given = measured(warm_start_);
    return given.length() < found.length() ? given : found;
  }

  JobSetting setting_;
  Config& config_;
  tsp::ParseResult reading_;
  const tsp::Instance& instance_;
  tsp::Route route_;
  std::optional<tsp::Tour> trivial_;
  tsp::Tour warm_start_;
  bool classic_ = false;
  std::unique_ptr<AnyProblem> problem_;
};

}  // namespace

void check_tsp_keys(const Config& config) {
  const std::string crossover = config.find<std::string>("ga.crossover").value_or("eax");
  const bool open = is_route_open(config);
  if (crossover != "eax" && crossover != "order")
    config.reject("ga.crossover", "that is for weights; tours take eax or order");
  if (open && crossover == "order") config.reject("ga.crossover", "open routes need ga.crossover=eax");
}

std::unique_ptr<Job> make_tsp_job(const JobSetting& setting) { return std::make_unique<TspJob>(setting); }

}  // namespace Atoll
