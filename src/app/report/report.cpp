#include "app/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <numeric>

#include "app/report/chart.hpp"
#include "app/report/csv_rows.hpp"
#include "app/run/run_folder.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

using html::number;

// Returns what `work` returns. A field of result.json that it misses or finds mistyped is an InputError.
template <class Work>
auto reading_result(const RunRecord& run, const Work& work) {
  std::invoke_result_t<Work> value;
  if (const auto fault = catch_json_fault([&] { value = work(); }))
    throw InputError(run.folder / "result.json", *fault + kRemedy);
  return value;
}

// A batch that has solved nothing has no best.
double figure(const RunRecord& run, const char* field) {
  const Json& value = run.result.at(field);
  return value.is_null() ? std::numeric_limits<double>::quiet_NaN() : value.get<double>();
}
std::string word(const RunRecord& run, const char* field) { return run.result.at(field).get<std::string>(); }

std::string counted(const RunRecord& run, const char* field, const char* noun) {
  return fmt::format("{} {}{}", number(figure(run, field)), noun, figure(run, field) == 1 ? "" : "s");
}

std::string hardware_of(const RunRecord& run) {
  return word(run, "device") == "gpu" ? counted(run, "gpu_workers", "GPU worker")
                                      : counted(run, "threads", "CPU thread");
}

// The name of the data file.
std::string subject_of(const RunRecord& run) {
  for (const Key& key : run.mode->keys()) {
    const bool names_data =
        key.role == Role::kData && key.field.type() == Type::kPath && run.config.has(key.name);
    if (names_data && !is_batch(run.config))
      return std::filesystem::path(run.config.text(key.name)).filename();
  }
  return run.folder;
}

Series series_of(const RunRecord& run, const std::string& name, double GenerationSummary::*column) {
  Series series{name, {}};
  for (const GenerationSummary& row : run.history)
    series.points.push_back({static_cast<double>(row.generation), row.*column});
  return series;
}

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-=").find(char(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

std::string time_card(const RunRecord& run) {
  std::vector<Bar> phases;
  for (const auto& phase : run.result.at("timing").items())
    phases.push_back({phase.key(), std::round(phase.value().get<double>() * 1000) / 1000});
  std::erase_if(phases, [](const Bar& phase) { return phase.value <= 0; });
  const char* const overlap =
      word(run, "device") == "gpu" ? " Breeding, transfer and evaluation overlap." : "";
  return html::card("Where the time went",
                    bar_chart(phases, " s") + html::paragraph(std::string("On the first rank.") + overlap));
}

std::string repeat_card(const RunRecord& run, const Captions& captions) {
  std::string command = captions.program + " run " + shell_word(run.folder / kConfigFile);
  const std::string config = html::folded(kConfigFile, html::code(run.config_text));
  if (captions.program.empty()) return html::card("Settings", config);
  // A batch's solutions do not depend on when it stops.
  if (is_batch(run.config)) return html::card("Repeat this batch", html::code(command) + config);

  if (!captions.why_unrepeatable.empty())
    return html::card("Run this again",
                      html::code(command) + html::paragraph(captions.why_unrepeatable) + config);

  // A clock or a signal would not strike at the same generation again.
  command += fmt::format(" stop.generations={:.0f} stop.seconds=none", figure(run, "generations"));
  for (const std::string& setting : captions.repeat_settings) command += ' ' + shell_word(setting);
  const std::string promise =
      figure(run, "generations") == 0
          ? "This run stopped before it bred, so its first population may have been unfinished."
          : fmt::format(
                "On this kind of device{}, with any number of ranks and threads, it ends with population "
                "hash {}.",
                captions.repeat_condition, word(run, "population_hash"));
  return html::card("Repeat this run", html::code(command) + html::paragraph(promise) + config);
}

std::string answer_figures(const RunRecord& run, const Captions& captions) {
  html::Figures figures = captions.first_figures;
  if (const auto& unbiased = captions.unbiased)
    figures.emplace_back(unbiased->first, number(unbiased->second, captions.digits));
  figures.emplace_back(captions.measure, number(figure(run, "best"), captions.digits));
  figures.insert(figures.end(), captions.more_figures.begin(), captions.more_figures.end());
  return html::figures(figures);
}

std::string search_figures(const RunRecord& run) {
  return html::figures(
      {{"Seconds", number(figure(run, "seconds"), 3)},
       {is_batch(run.config) ? "Instances solved" : "Generations", number(figure(run, "generations"))},
       {"Evaluations", number(figure(run, "evaluations"))},
       {"Stopped by", word(run, "stopped_by")}});
}

std::string search_setting(const RunRecord& run) {
  std::string text = fmt::format("Atoll {} · seed {:.0f} · ", word(run, "version"), figure(run, "seed"));
  if (!is_batch(run.config))
    text += counted(run, "population", "individual") + " on " + counted(run, "islands", "island") + " · ";
  return text + counted(run, "ranks", "rank") + " · " + hardware_of(run);
}

std::string progress_cards(const RunRecord& run) {
  const std::vector convergence{series_of(run, "best", &GenerationSummary::best),
                                series_of(run, "mean", &GenerationSummary::mean)};
  return html::card("Convergence", line_chart(convergence, "generation", Scale::kLogarithmicIfWide)) +
         html::card("Diversity",
                    line_chart({series_of(run, "diversity", &GenerationSummary::diversity)}, "generation"));
}

std::string spread_of(std::vector<double> values, int digits) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double median = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
  return html::figures({{"Lowest", number(values.front(), digits)},
                        {"Median", number(median, digits)},
                        {"Mean", number(mean, digits)},
                        {"Highest", number(values.back(), digits)},
                        {"Standard deviation", number(std::sqrt(squares / std::max(count - 1, 1.0)), 3)}});
}

void check_alike(const RunRecord& run, const char* what, const std::string& own, const std::string& first) {
  if (own == first) return;
  throw InputError(run.folder,
                   fmt::format("this run's {0} is {1} and the first one's is {2}; compare runs of one {0}",
                               what, quote(own), quote(first)));
}

}  // namespace

std::string run_report(const RunRecord& run, std::optional<std::string> cards) {
  return reading_result(run, [&] {
    const Captions captions = run.mode->captions(run.result);
    std::string body = answer_figures(run, captions);
    body += cards ? std::move(*cards) : run.mode->cards(run.result, run.folder);
    body += html::part("The search", search_setting(run)) + search_figures(run);
    if (!is_batch(run.config) && captions.shows_generations) body += progress_cards(run);
    body += time_card(run) + repeat_card(run, captions);
    return html::page(subject_of(run), "", body);
  });
}

std::string comparison_report(const std::vector<RunRecord>& runs) {
  const RunRecord& first = runs.at(0);
  const Captions common = reading_result(first, [&] { return first.mode->captions(first.result); });
  std::vector<std::vector<std::string>> rows{
      {"Run", "Data", "Seed", common.measure, "Seconds", "Generations", "Stopped by", "Hardware"}};
  if (common.unbiased) rows[0].push_back(common.unbiased->first);
  std::vector<double> bests;
  std::vector<Series> convergence;
  std::vector<Series> diversity;
  for (const RunRecord& run : runs) {
    check_alike(run, "problem", run.config.text("problem"), first.config.text("problem"));
    rows.push_back(reading_result(run, [&] {
      const Captions captions = run.mode->captions(run.result);
      check_alike(run, "measure", captions.measure, common.measure);
      bests.push_back(figure(run, "best"));
      std::vector<std::string> row{run.folder,
                                   subject_of(run),
                                   fmt::format("{:.0f}", figure(run, "seed")),
                                   number(bests.back(), common.digits),
                                   number(figure(run, "seconds"), 3),
                                   number(figure(run, "generations")),
                                   word(run, "stopped_by"),
                                   hardware_of(run)};
      if (common.unbiased)
        row.push_back(captions.unbiased ? number(captions.unbiased->second, common.digits) : "");
      return row;
    }));
    convergence.push_back(series_of(run, run.folder, &GenerationSummary::best));
    diversity.push_back(series_of(run, run.folder, &GenerationSummary::diversity));
  }
  const bool same_data = std::ranges::count(runs, subject_of(first), subject_of) == std::ssize(runs);
  return html::page(
      fmt::format("{} runs{}", runs.size(), same_data ? " of " + subject_of(first) : ""),
      same_data ? common.measure + " of each run's best answer" : "These runs read different files.",
      spread_of(bests, common.digits) +
          html::card("Best by generation", line_chart(convergence, "generation", Scale::kLogarithmicIfWide)) +
          html::card("Diversity", line_chart(diversity, "generation")) +
          html::card("Runs", html::table(rows), html::Width::kFull));
}

}  // namespace Atoll
