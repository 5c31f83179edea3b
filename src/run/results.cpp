#include "run/results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/stopping.hpp"
#include "io/output_file.hpp"

namespace Atoll {

std::string_view stopped_by_field(StopReason reason, bool stop_file_seen) {
  if (reason != StopReason::kCancelled) return name_of(reason);
  return stop_file_seen ? "stop-file" : "signal";
}

Json common_fields(const std::string& problem, const RunSummary& run, std::string_view stopped_by) {
  constexpr int kResultFormat = 1;
  const Timing& timing = run.timing;
  return {{"format", kResultFormat},
          {"problem", problem},
          {"best", nullptr},
          {"generations", run.generations},
          {"evaluations", run.evaluations},
          {"seconds", run.seconds},
          {"stopped_by", stopped_by},
          {"population_hash", fmt::format("{:016x}", run.population_hash)},
          {"resumed_from", run.resumed_from},
          {"seed", run.options.seed},
          {"population", run.options.ga.population.value_or(0)},
          {"islands", run.options.islands.count.value_or(1)},
          {"device", run.device == DeviceKind::kGpu ? "gpu" : "cpu"},
          {"ranks", run.ranks},
          {"threads", run.threads},
          {"gpu_workers", run.gpu_workers},
          {"bytes_received", run.bytes_received},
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

void write_history(const std::filesystem::path& file, const std::vector<GenerationSummary>& history) {
  std::string csv = "generation,seconds,best,mean,diversity\n";
  for (const GenerationSummary& row : history) {
    csv += fmt::format("{},{:.4f},{:.15g},{:.15g},{:.6g}\n", row.generation, row.seconds, row.best, row.mean,
                       row.diversity);
  }
  write_file(file, csv);
}

}  // namespace Atoll
