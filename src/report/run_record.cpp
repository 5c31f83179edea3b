#include "report/run_record.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "io/input_file.hpp"
#include "report/csv_rows.hpp"
#include "report/json_file.hpp"
#include "report/route_drawing.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

namespace fs = std::filesystem;

std::string text_if_any(const fs::path& file) { return fs::exists(file) ? read_text(file) : std::string(); }

// The start of a file: its first few lines, and only whole ones, as far as they are short enough to draw.
std::string first_lines(const fs::path& file) {
  constexpr int kMaxLines = 6;
  constexpr std::size_t kMaxBytes = 1 << 20;
  std::string text;
  if (fs::exists(file)) InputFile(file).append_to(text, kMaxBytes);
  std::size_t end = 0;
  for (int line = 0; line < kMaxLines && text.find('\n', end) != std::string::npos; ++line)
    end = text.find('\n', end) + 1;
  return text.substr(0, end);
}

RunRecord parse_result(const Json& result) {
  RunRecord run;
  result.at("problem").get_to(run.problem);
  result.at("stopped_by").get_to(run.stopped_by);
  result.at("device").get_to(run.device);
  result.at("version").get_to(run.version);
  result.at("population_hash").get_to(run.population_hash);
  result.at("best").get_to(run.best);
  result.at("seed").get_to(run.seed);
  result.at("generations").get_to(run.generations);
  result.at("evaluations").get_to(run.evaluations);
  result.at("seconds").get_to(run.seconds);
  result.at("population").get_to(run.population);
  result.at("islands").get_to(run.islands);
  result.at("ranks").get_to(run.ranks);
  result.at("threads").get_to(run.threads);
  result.at("gpu_workers").get_to(run.gpu_workers);
  for (const auto& phase : result.at("timing").items()) {
    run.timing.push_back({phase.key(), phase.value().get<double>()});
  }
  run.passes = result.value("passes", "");
  if (result.contains("lower_bound")) {
    run.lower_bound = result.at("lower_bound").get<double>();
    if (!result.at("gap").is_null()) run.gap = result.at("gap").get<double>();
  }
  run.fitness = result.value("fitness", "");
  if (run.ranks_documents() && result.at("metrics").contains("test")) {
    run.test = result.at("metrics").at("test").at(run.fitness).get<double>();
  }
  return run;
}

bool holds_run(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / "result.json", unreadable);
}

}  // namespace

RunFiles read_run_files(const fs::path& folder) {
  return read_run_files(folder, {text_if_any(folder / "route.csv")});
}

RunFiles read_run_files(const fs::path& folder, RouteSource route) {
  return {folder,
          read_text(folder / "result.json"),
          read_text(folder / "history.csv"),
          read_text(folder / "config.toml"),
          std::move(route),
          text_if_any(folder / "model.json"),
          text_if_any(folder / "lengths.csv"),
          first_lines(folder / "labelled.txt")};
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

RunRecord parse_run(const RunFiles& files) {
  RunRecord run = read_run_json(files.result, files.folder / "result.json", parse_result);
  CsvRows rows(files.history, files.folder / "history.csv");
  const std::size_t generation = rows.column("generation");
  const std::size_t best = rows.column("best");
  const std::size_t mean = rows.column("mean");
  const std::size_t diversity = rows.column("diversity");
  while (rows.next()) {
    const double at = rows.number(generation);
    run.bests.push_back({at, rows.number(best)});
    run.means.push_back({at, rows.number(mean)});
    run.diversities.push_back({at, rows.number(diversity)});
  }
  return run;
}

RouteRecord parse_route(const RunFiles& files) {
  if (files.route.csv.empty()) return files.route.record;
  CsvRows rows(files.route.csv, files.folder / "route.csv");
  const bool globe = rows.has("latitude");
  const bool placed = globe || rows.has("x");
  const std::size_t x = placed ? rows.column(globe ? "longitude" : "x") : 0;
  const std::size_t y = placed ? rows.column(globe ? "latitude" : "y") : 0;
  const std::size_t city = rows.column("city");
  const std::size_t name = rows.column("name");
  const std::size_t leg = rows.column("leg");
  const std::size_t total = rows.column("total");
  RouteRecord route;
  std::vector<Point> places;
  std::string first_city;
  for (; rows.next(); ++route.visits) {
    if (route.visits == 0) first_city = rows.text(city);
    route.closed = route.visits > 0 && rows.text(city) == first_city;
    if (placed) places.push_back({rows.number(x), rows.number(y)});
    if (route.visits >= kMaxListedVisits) continue;
    const std::string label = rows.text(name).empty() ? rows.text(city) : as_typed(rows.text(name));
    route.listed.push_back({label, rows.number(leg), rows.number(total)});
  }
  route.places = project_to_grid(std::move(places), globe);
  return route;
}

}  // namespace Atoll
