#include <nlohmann/json.hpp>

#include "api/checks.hpp"
#include "io/output_file.hpp"
#include "run/job.hpp"
#include "run/rank_input.hpp"
#include "run/rank_results.hpp"

namespace Atoll {
namespace {

JobOutput run_rank(const Config& config, const Options& options, Session& session,
                   const std::filesystem::path& folder) {
  // The model records the columns' names, so that `atoll predict` reads other files the same way.
  const auto write_model = [&, columns = column_names(config.settings().rank)](rank::Model model) {
    model.columns = columns;
    write_file(folder / "model.json", format_model(model));
  };
  const RankResult result = solve(read_ranking_data(config, session), options, session, write_model);
  if (!session.communicator().is_root()) return {result.run};

  write_model(result.model);
  return {result.run, ranking_fields(result), ranking_table(result)};
}

}  // namespace

Job rank_job() {
  return {[](const Config& /*config*/, const Options& options) { check_rank_options(options); }, run_rank};
}

}  // namespace Atoll
