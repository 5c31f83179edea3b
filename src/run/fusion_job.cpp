#include <nlohmann/json.hpp>

#include "api/checks.hpp"
#include "io/output_file.hpp"
#include "rank/io/trec_files.hpp"
#include "run/job.hpp"
#include "run/rank_input.hpp"
#include "run/rank_results.hpp"

namespace Atoll {
namespace {

void check_fusion(const Config& config, const Options& options) {
  check_fusion_options(options);
  config.require("fuse.qrels");
  config.require("fuse.runs");
  check_run_count(config.settings().fuse.runs.size());
  if (!config.has("fuse.test_qrels") && !config.has("fuse.test_runs")) return;
  config.require("fuse.test_qrels");
  config.require("fuse.test_runs");
}

JobOutput run_fusion(const Config& config, const Options& options, Session& session,
                     const std::filesystem::path& folder) {
  const FusionInput input = config.settings().fuse;
  const bool is_root = session.communicator().is_root();
  FusionData data{{rank::read_qrels(input.qrels.value()), read_runs(input.runs)}, {}, read_baseline(config)};
  if (input.test_qrels && is_root)
    data.test = {rank::read_qrels(*input.test_qrels), read_runs(input.test_runs)};

  const auto write_model = [&](const rank::Model& model) {
    write_file(folder / "model.json", format_model(model));
  };
  const RankResult result = solve(data, options, session, write_model);
  if (!is_root) return {result.run};

  write_model(result.model);
  write_file(folder / "fused.run", format_run(fuse(result.model, data.train.runs), "atoll"));
  if (data.test)
    write_file(folder / "fused-test.run", format_run(fuse(result.model, data.test->runs), "atoll"));
  return ranking_output(result, folder);
}

}  // namespace

Job fusion_job() { return {check_fusion, run_fusion}; }

}  // namespace Atoll
