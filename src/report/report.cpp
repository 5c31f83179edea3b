#include "report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "report/bound_text.hpp"
#include "report/html.hpp"
#include "report/run_record.hpp"
#include "report/views.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

using html::number;

std::string measure_of(const RunRecord& run) {
  if (run.problem == "batch") return "Mean length";
  return run.problem == "tsp" ? "Length" : run.ranks_documents() ? "Training " + run.fitness : "Fitness";
}

std::string measured(const RunRecord& run, double value) {
  return number(value, run.ranks_documents() ? 4 : 9);
}

std::string counted(double count, const char* noun) {
  return fmt::format("{} {}{}", number(count), noun, count == 1 ? "" : "s");
}

std::string hardware_of(const RunRecord& run) {
  return run.device == "gpu" ? counted(run.gpu_workers, "GPU worker") : counted(run.threads, "CPU thread");
}

// The name of the data file, as config.toml gives it.
std::string subject_of(const RunFiles& files) {
  Lines lines(files.config);
  while (const auto line = lines.next()) {
    if ((line->starts_with("file = \"") || line->starts_with("train = \"") ||
         line->starts_with("qrels = \"")) &&
        line->ends_with('"')) {
      return std::filesystem::path(line->substr(0, line->size() - 1)).filename().string();
    }
  }
  return files.folder.string();
}

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-").find(char(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

std::string time_card(const RunRecord& run) {
  std::vector<Bar> phases = run.timing;
  for (Bar& phase : phases) phase.value = std::round(phase.value * 1000) / 1000;
  std::erase_if(phases, [](const Bar& phase) { return phase.value <= 0; });
  return html::card("Where the time went",
                    bar_chart(phases, " s") +
                        html::paragraph(run.device == "gpu"
                                            ? "On the first rank. Breeding, transfer and evaluation overlap."
                                            : "On the first rank."));
}

std::string repeat_card(const RunFiles& files, const RunRecord& run) {
  // A clock or a signal would not strike at the same generation again.
  std::string command = fmt::format("{} run {} stop.generations={:.0f} stop.seconds=none",
                                    run.problem == "custom" ? "PROGRAM" : "atoll",
                                    shell_word((files.folder / "config.toml").string()), run.generations);
  if (!run.passes.empty()) command += " stop.converged=false " + shell_word("tsp.passes=" + run.passes);
  const std::string promise =
      run.generations == 0
          ? "This run stopped before it bred, so its first population may have been unfinished."
          : fmt::format(
                "On this kind of device{}, with any number of ranks and threads, it ends with population "
                "hash {}.",
                run.problem == "rank" ? ", and if that is a GPU on this model of it" : "",
                run.population_hash);
  return html::card("Repeat this run", html::code(command) + html::paragraph(promise) +
                                           html::folded("config.toml", html::code(files.config)));
}

std::string spread_of(const RunRecord& kind, std::vector<double> values) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double median = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
  return html::figures({{"Lowest", measured(kind, values.front())},
                        {"Median", measured(kind, median)},
                        {"Mean", measured(kind, mean)},
                        {"Highest", measured(kind, values.back())},
                        {"Standard deviation", number(std::sqrt(squares / std::max(count - 1, 1.0)), 3)}});
}

// A batch counts instances where a run counts generations, and its tours do not depend on when it stops.
std::string batch_report(const RunFiles& files, const RunRecord& run) {
  const std::string headlines = html::figures({{measure_of(run), measured(run, run.best)},
                                               {"Instances solved", number(run.generations)},
                                               {"Seconds", number(run.seconds, 3)},
                                               {"Stopped by", run.stopped_by}});
  const std::string command = "atoll run " + shell_word((files.folder / "config.toml").string());
  return html::page(
      files.folder.string(),
      fmt::format("Atoll {} · seed {:.0f} · {} · {}", run.version, run.seed, counted(run.ranks, "rank"),
                  hardware_of(run)),
      headlines + batch_view(files) + time_card(run) +
          html::card("Repeat this batch",
                     html::code(command) + html::folded("config.toml", html::code(files.config))));
}

}  // namespace

RunReport run_report(const RunFiles& files) {
  const RunRecord run = parse_run(files);
  if (run.problem == "batch") return {batch_report(files, run), ""};
  std::vector<std::pair<std::string, std::string>> headlines{{measure_of(run), measured(run, run.best)},
                                                             {"Seconds", number(run.seconds, 3)},
                                                             {"Generations", number(run.generations)},
                                                             {"Evaluations", number(run.evaluations)},
                                                             {"Stopped by", run.stopped_by}};
  if (run.test) headlines.insert(headlines.begin(), {"Test " + run.fitness, measured(run, *run.test)});
  if (run.lower_bound) headlines.emplace_back("Lower bound", measured(run, *run.lower_bound));
  if (run.gap) headlines.emplace_back("The tour is", gap_text(*run.gap));
  std::string body = html::figures(headlines);
  const RouteRecord route = run.problem == "tsp" && !files.route.empty() ? parse_route(files) : RouteRecord();
  body += route_view(route);
  if (run.ranks_documents() && !files.model.empty()) body += model_view(files);
  body += html::card("Convergence", line_chart({{"best", run.bests}, {"mean", run.means}}, "generation",
                                               Scale::kLogarithmicIfWide));
  body += html::card("Diversity", line_chart({{"diversity", run.diversities}}, "generation"));
  body += time_card(run) + repeat_card(files, run);
  std::string page =
      html::page(subject_of(files),
                 fmt::format("Atoll {} · seed {:.0f} · {} on {} · {} · {}", run.version, run.seed,
                             counted(run.population, "individual"), counted(run.islands, "island"),
                             counted(run.ranks, "rank"), hardware_of(run)),
                 body);
  return {std::move(page), route_svg(route)};
}

std::string comparison_report(const std::vector<RunFiles>& runs) {
  const RunRecord first = parse_run(runs.at(0));
  std::vector<std::vector<std::string>> rows{
      {"Run", "Data", "Seed", measure_of(first), "Seconds", "Generations", "Stopped by", "Hardware"}};
  if (first.test) rows[0].push_back("Test " + first.fitness);
  std::vector<double> bests;
  std::vector<Series> convergence;
  std::vector<Series> diversity;
  bool same_data = true;
  for (const RunFiles& files : runs) {
    const RunRecord run = parse_run(files);
    const std::string name = files.folder.string();
    if (run.problem != first.problem) {
      throw InputError(files.folder,
                       fmt::format("this run's problem is {} and the first one's is {}; compare "
                                   "runs of one problem",
                                   quote(run.problem), quote(first.problem)));
    }
    if (run.fitness != first.fitness) {
      throw InputError(files.folder,
                       fmt::format("this run's fitness is {} and the first one's is {}; compare runs of "
                                   "one fitness",
                                   quote(run.fitness), quote(first.fitness)));
    }
    same_data = same_data && subject_of(files) == subject_of(runs[0]);
    rows.push_back({name, subject_of(files), fmt::format("{:.0f}", run.seed), measured(run, run.best),
                    number(run.seconds, 3), number(run.generations), run.stopped_by, hardware_of(run)});
    if (first.test) rows.back().push_back(run.test ? measured(run, *run.test) : "");
    bests.push_back(run.best);
    convergence.push_back({name, run.bests});
    diversity.push_back({name, run.diversities});
  }
  return html::page(
      fmt::format("{} runs{}", runs.size(), same_data ? " of " + subject_of(runs[0]) : ""),
      same_data ? measure_of(first) + " of each run's best answer" : "These runs read different files.",
      spread_of(first, bests) +
          html::card("Best by generation", line_chart(convergence, "generation", Scale::kLogarithmicIfWide)) +
          html::card("Diversity", line_chart(diversity, "generation")) +
          html::card("Runs", html::table(rows), html::Width::kFull));
}

}  // namespace Atoll
