#include "rank/app/problem.hpp"

#include "io/output_file.hpp"
#include "rank/app/commands.hpp"
#include "rank/app/input.hpp"
#include "rank/app/results.hpp"
#include "rank/app/views.hpp"
#include "rank/checks.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/trec_files.hpp"
#include "rank/scoring/basis.hpp"
#include "rank/solver.hpp"

namespace Atoll::rank {
namespace {

// What rankers and fusions share.
class ModelMode : public Mode {
 public:
  CommonOptions& options() override { return settings_.options; }
  std::vector<std::string> result_files() const override { return {"model.json", "per-query.csv"}; }

  Captions captions(const Json& result) const override {
    const auto fitness = result.at("fitness").get<std::string>();
    Captions captions{.measure = "Training " + fitness,
                      .digits = 4,
                      .repeat_condition = ", and if that is a GPU on this model of it"};
    if (result.at("metrics").contains("test"))
      captions.unbiased = {"Test " + fitness, result.at("metrics").at("test").at(fitness).get<double>()};
    captions.first_figures = gain_figures(result);
    return captions;
  }

  std::string cards(const Json& result, const std::filesystem::path& folder) const override {
    return std::filesystem::exists(folder / "model.json")
               ? model_cards(result, read_model(folder / "model.json"))
               : "";
  }

 protected:
  Settings settings_;
};

class RankerMode : public ModelMode {
 public:
  Keys keys() override { return ranker_keys(settings_); }
  void check(const Config& /*config*/) override {
    refuse_if(settings_.impressions_column && !settings_.position_column, "rank.impressions_column",
              "it needs rank.position_column");
    check_options(settings_.options);
  }

  std::vector<std::string> result_files() const override {
    std::vector<std::string> names = ModelMode::result_files();
    std::ranges::move(front_file_names(), std::back_inserter(names));
    return names;
  }

  // Curves had the fewest pieces until their number became a key.
  void migrate() override {
    RankOptions& options = settings_.options.rank;
    if (options.model == ModelKind::kAdditive) resolve(options.pieces, kFewestPieces);
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    const auto write_model = [&](Model model) {
      model.columns = columns_to_record(settings_);
      write_file(folder / "model.json", format_model(model));
    };
    config.require("rank.train");
    const RankingData data = read_ranking_data(settings_, config.encoding(), session);
    const RankResult result = train(data, settings_.options, session, write_model);
    if (!session.communicator().is_root()) return {};
    write_model(result.model);
    Output output = ranking_output(result, folder);
    if (const auto& secondary = settings_.options.rank.secondary) {
      write_front(result, columns_to_record(settings_), folder);
      output.fields["front"] = front_fields(result, *secondary);
      output.text += front_text(result, *secondary);
      output.cards.reset();
    }
    return output;
  }
};

class FusionMode : public ModelMode {
 public:
  Keys keys() override { return fusion_keys(settings_); }

  void check(const Config& config) override {
    check_fusion_options(settings_.options);
    config.require("fuse.qrels");
    check_run_count(config.paths("fuse.runs").size());
    if (!config.has("fuse.test_qrels") && !config.has("fuse.test_runs")) return;
    config.require("fuse.test_qrels");
    config.require("fuse.test_runs");
  }

  std::vector<std::string> result_files() const override {
    return {"model.json", "per-query.csv", "fused.run", "fused-test.run"};
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    const bool is_root = session.communicator().is_root();
    const std::string encoding = config.encoding();
    const DataChecks checks = settings_.options.data_checks();
    FusionData data{{read_qrels(config.text("fuse.qrels"), encoding, checks),
                     read_runs(settings_.runs, encoding, checks)},
                    {},
                    read_baseline(settings_)};
    if (settings_.test_qrels && is_root)
      data.test = {read_qrels(*settings_.test_qrels, encoding, checks),
                   read_runs(settings_.test_runs, encoding, checks)};

    const RankingData judged = judged_pools(data, checks, session.observer());
    // Before the search, so that a stop need not wait for them.
    std::map<std::string, Dataset> pools;
    const auto add_pool = [&](const char* file, const Dataset& pool, const std::vector<TrecTable>& runs) {
      pools[file] =
          has_every_query(pool, runs) ? pool : pool_in_order(run_names(data.train.runs), runs, checks);
    };
    if (is_root) add_pool("fused.run", judged.train, data.train.runs);
    if (data.test) add_pool("fused-test.run", judged.test.value(), data.test->runs);
    data = {};

    const auto write_model = [&](const Model& model) {
      write_file(folder / "model.json", format_model(model));
    };
    const RankResult result = train_fusion(judged, settings_.options, session, write_model);
    if (!is_root) return {};
    write_model(result.model);
    for (const auto& [file, pool] : pools)
      write_file(folder / file, format_run(to_run(pool, predict(result.model, pool, 1)), "atoll"));
    return ranking_output(result, folder);
  }
};

}  // namespace

Problem problem() {
  return {.name = "rank",
          .single = [] { return std::make_unique<RankerMode>(); },
          .command =
              RunCommand{
                  .name = "rank",
                  .help = "Learn a ranking model",
                  .argument = "TRAIN",
                  .key = "rank.train",
                  .usual_keys =
                      "  rank.test=FILE              queries that are only reported on\n"
                      "  rank.model=additive         a curve for each feature, in place of a weight\n"
                      "  rank.baseline=model.json    the model in use, to be tested against\n"
                      "  rank.risk=5                 guards the queries that would get worse\n"
                      "  rank.secondary=COLUMN       finds the front between relevance and, say, margin\n"},
          .add_other_commands = add_commands,
          .examples = "  atoll rank train.txt rank.test=test.txt       a ranking model\n"};
}

Problem fusion_problem() {
  return {
      .name = "fuse",
      .single = [] { return std::make_unique<FusionMode>(); },
      .command = RunCommand{"fuse", "Learn to combine TREC runs: give the judgments, then two or more runs",
                            "QRELS", "fuse.qrels", "fuse.runs"},
      .examples = "  atoll fuse qrels.txt bm25.run dense.run       weights that combine search runs\n"};
}

}  // namespace Atoll::rank
