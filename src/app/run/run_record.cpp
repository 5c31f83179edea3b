#include "app/run/run_record.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <string_view>

#include "app/report/csv_rows.hpp"
#include "app/run/run_folder.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "support/errors.hpp"

namespace Atoll {
namespace {

namespace fs = std::filesystem;

std::vector<GenerationSummary> read_history(const fs::path& file) {
  CsvRows rows(file);
  const std::array columns{rows.column("generation"), rows.column("best"), rows.column("mean"),
                           rows.column("diversity")};
  std::vector<GenerationSummary> history;
  while (rows.next()) {
    const auto generation =
        static_cast<std::int64_t>(std::clamp(rows.number(columns[0]), 0.0, bounds::kMaxGenerations));
    history.push_back(
        {generation, 0, rows.number(columns[1]), rows.number(columns[2]), rows.number(columns[3])});
  }
  return history;
}

bool holds_run(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / "result.json", unreadable);
}

}  // namespace

RunRecord read_run_record(const fs::path& folder, const ProblemList& problems) {
  RunRecord run{folder,
                Config(problems.keys()),
                read_text(folder / kConfigFile, kAlwaysUtf8),
                {},
                {},
                read_history(folder / "history.csv")};
  run.config.read_toml(run.config_text, folder / kConfigFile);
  run.mode = problems.choose_mode(run.config);
  const fs::path result = folder / "result.json";
  if (const auto fault =
          read_json(read_text(result, kAlwaysUtf8), [&](const Json& json) { run.result = json; }))
    throw InputError(result, *fault + kRemedy);
  return run;
}

std::vector<fs::path> find_runs(const std::vector<fs::path>& folders) {
  std::vector<fs::path> runs;
  for (const fs::path& folder : folders) {
    if (holds_run(folder)) {
      runs.push_back(folder);
      continue;
    }
    std::vector<fs::path> inner;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      if (holds_run(entry)) inner.push_back(entry);
    }
    if (inner.empty()) {
      throw InputError(folder, "there is no result.json here; name the folder of a run that has stopped");
    }
    // Shorter names first, so that seed-9 comes before seed-10.
    std::ranges::sort(inner, {}, [](const fs::path& run) { return std::pair(run.native().size(), run); });
    runs.insert(runs.end(), inner.begin(), inner.end());
  }
  return runs;
}

Json common_fields(const std::string& problem, const CommonOptions& options, const CommonSummary& run,
                   std::string_view stopped_by) {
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
          {"seed", options.seed},
          {"population", options.ga.population.value_or(0)},
          {"islands", options.islands.count.value_or(1)},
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

void write_run_record(const RunRecord& run) {
  std::string csv = "generation,seconds,best,mean,diversity\n";
  for (const GenerationSummary& row : run.history) {
    csv += fmt::format("{},{:.4f},{:.15g},{:.15g},{:.6g}\n", row.generation, row.seconds, row.best, row.mean,
                       row.diversity);
  }
  write_file(run.folder / "history.csv", csv);
  write_file(run.folder / "result.json", json_text(run.result, 2) + "\n");
}

}  // namespace Atoll
