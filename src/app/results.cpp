#include "app/results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "io/output_file.hpp"

namespace Atoll {

Json common_result(const Config& config, const Context& context, const Outcome& outcome) {
  const Placement& placement = context.placement;
  const Progress& progress = outcome.progress;
  const Timing& timing = context.timing;
  return {{"format", 1},
          {"problem", config.text("problem")},
          {"best", progress.now.best},
          {"generations", progress.now.generation},
          {"evaluations", progress.evaluations},
          {"seconds", progress.now.seconds},
          {"stopped_by", name_of(outcome.stopped_by)},
          {"population_hash", fmt::format("{:016x}", outcome.population_hash)},
          {"resumed_from", outcome.resumed_from},
          {"seed", context.seed},
          {"population", context.archipelago.population()},
          {"islands", context.archipelago.islands()},
          {"device", placement.on_gpu() ? "gpu" : "cpu"},
          {"ranks", context.communicator.size()},
          {"threads", placement.total_threads},
          {"gpu_workers", placement.on_gpu() ? placement.total_workers : 0},
          {"bytes_received", context.communicator.bytes_received()},
          {"version", ATOLL_VERSION},
          {"timing",
           {{"start-up", timing.start_up},
            {"load", timing.load},
            {"init", timing.init},
            {"breed", timing.breed},
            {"evaluate", timing.evaluate},
            {"transfer", timing.transfer},
            {"migrate", timing.migrate},
            {"checkpoint", timing.checkpoint}}}};
}

void write_json(const std::filesystem::path& file, const Json& json) {
  write_file(file, json_text(json, 2) + "\n");
}

void write_history(const std::filesystem::path& file, const std::vector<HistoryRow>& history) {
  std::string csv = "generation,seconds,best,mean,diversity\n";
  for (const HistoryRow& row : history) {
    csv += fmt::format("{},{:.4f},{:.15g},{:.15g},{:.6g}\n", row.generation, row.seconds, row.best, row.mean,
                       row.diversity);
  }
  write_file(file, csv);
}

}  // namespace Atoll
