#include <nlohmann/json.hpp>

#include "api/checks.hpp"
#include "io/output_file.hpp"
#include "rank/io/label_order.hpp"
#include "run/job.hpp"
#include "run/rank_input.hpp"
#include "run/rank_results.hpp"

namespace Atoll {
namespace {

void warn_of_label_order(const RankingData& data, const rank::Model& model, const Options& options,
                         const Session& session) {
  const std::optional<rank::Metric> fitness = rank::parse_metric(model.fitness);
  for (const rank::Dataset* part :
       {&data.train, data.valid ? &*data.valid : nullptr, data.test ? &*data.test : nullptr}) {
    if (!fitness || part == nullptr || !is_sorted_by_label(*part)) continue;
    const std::vector<double> scores = predict(model, *part, session.placement().threads);
    if (const auto warning = label_order_warning(*part, scores, *fitness, options.rank.empty_queries))
      session.observer().warn(*warning);
  }
}

JobOutput run_rank(const Config& config, const Options& options, Session& session,
                   const std::filesystem::path& folder) {
  // The model records the columns' names, so that `atoll predict` reads other files the same way.
  const auto write_model = [&, columns = column_names(config.settings().rank)](rank::Model model) {
    model.columns = columns;
    write_file(folder / "model.json", format_model(model));
  };
  const RankingData data = read_ranking_data(config, session);
  const RankResult result = solve(data, options, session, write_model);
  if (!session.communicator().is_root()) return {result.run};

  write_model(result.model);
  warn_of_label_order(data, result.model, options, session);
  return ranking_output(result, folder);
}

}  // namespace

Job rank_job() {
  return {[](const Config& /*config*/, const Options& options) { check_rank_options(options); }, run_rank};
}

}  // namespace Atoll
