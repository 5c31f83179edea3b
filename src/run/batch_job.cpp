#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "api/checks.hpp"
#include "run/batch_results.hpp"
#include "run/job.hpp"
#include "run/tsp_input.hpp"

namespace Atoll {
namespace {

void check_batch(const Config& config, const Options& options) {
  if (config.has("tsp.file")) config.reject("tsp.file", "a batch reads batch.input; remove this key");
  config.require("batch.input");
  check_batch_options(with_placeholder_ends(config, options));
}

double mean_over(double sum, std::int64_t count) {
  return sum / static_cast<double>(std::max<std::int64_t>(count, 1));
}

Json batch_fields(const BatchFigures& figures) {
  Json fields{{"best", mean_over(figures.length, figures.solved)},
              {"instances", figures.instances},
              {"solved", figures.solved},
              {"passable", figures.impassable == 0},
              {"runs", figures.runs},
              {"spread", mean_over(figures.spread, figures.solved)}};
  if (figures.references > 0) {
    fields["references"] = figures.references;
    fields["no_longer"] = figures.no_longer;
    fields["gap"] = mean_over(figures.gap, figures.references);
  }
  return fields;
}

void describe_batch(const BatchFigures& figures, Observer& observer) {
  if (figures.references > 0) {
    observer.note(fmt::format("{} of {} tours are no longer than their references; the mean gap is {:.4f}%",
                              figures.no_longer, figures.references,
                              100 * mean_over(figures.gap, figures.references)));
  }
  if (figures.impassable > 0) {
    observer.warn(
        fmt::format("{} tour(s) need a missing road; lengths.csv has inf for them", figures.impassable));
  }
  if (figures.solved < figures.instances) {
    observer.warn(fmt::format("{} of the {} instances are not solved yet; their lines in tours.txt are empty",
                              figures.instances - figures.solved, figures.instances));
  }
}

JobOutput run_batch(const Config& config, const Options& options, Session& session,
                    const std::filesystem::path& folder) {
  BatchInput input(config, options, session.observer());
  Journal journal(folder / "journal");
  JobOutput output{solve(input, options, session, journal)};
  output.unfinished = output.summary.stopped_by != StopReason::kConverged;
  output.steps = "instances";
  if (!session.communicator().is_root()) return output;

  const BatchFigures figures =
      write_batch_results(input, journal, options, folder, session.placement().threads);
  describe_batch(figures, session.observer());
  output.fields = batch_fields(figures);
  output.text =
      figures.impassable > 0 ? "inf\n" : fmt::format("{:.10g}\n", mean_over(figures.length, figures.solved));
  return output;
}

}  // namespace

Job batch_job() { return {check_batch, run_batch}; }

}  // namespace Atoll
