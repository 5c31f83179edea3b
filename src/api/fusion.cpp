#include "api/fusion.hpp"

#include <fmt/core.h>

#include "api/checks.hpp"
#include "api/rank_session.hpp"
#include "api/rank_trainer.hpp"
#include "rank/alignment.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/io/trec_files.hpp"

namespace Atoll {
namespace {

rank::Dataset judged_pool(const std::vector<rank::TrecTable>& runs, const rank::TrecTable& qrels,
                          Observer& observer) {
  rank::Dataset pool = rank::pool_runs(runs, &qrels);
  if (rank::label_range(pool).highest == 0) {
    throw InputError(
        qrels.path,
        "no run returns any document that is relevant here; check that both use the same document ids");
  }
  if (pool.queries.size() < qrels.queries.size()) {
    observer.warn(fmt::format("{}: {} of the {} judged queries are in no run, and are left out",
                              qrels.path.string(), qrels.queries.size() - pool.queries.size(),
                              qrels.queries.size()));
  }
  return pool;
}

std::vector<rank::TrecTable> in_order_of(std::span<const std::string> names,
                                         const std::vector<rank::TrecTable>& given) {
  std::vector<rank::TrecTable> runs;
  for (const int place : rank::match_runs(names, rank::run_names(given))) runs.push_back(given[place]);
  return runs;
}

rank::Dataset test_pool(const JudgedRuns& train, const JudgedRuns& test, Observer& observer) {
  const std::vector<std::string> names = rank::run_names(train.runs);
  try {
    for (const std::string& note : rank::notes_on_pairing(names, rank::run_names(test.runs)))
      observer.note("in the test, " + note);
  } catch (const InputError& error) {
    throw OptionError("fuse.test_runs", error.what());
  }
  return judged_pool(in_order_of(names, test.runs), test.qrels, observer);
}

}  // namespace

RankResult solve(const FusionData& data, const Options& options, Session& session,
                 const std::function<void(const rank::Model&)>& on_new_best) {
  check_fusion_options(options);
  check_run_count(data.train.runs.size());
  RankingData pools{judged_pool(data.train.runs, data.train.qrels, session.observer())};
  if (data.test) pools.test = test_pool(data.train, *data.test, session.observer());
  pools.baseline = data.baseline;
  Options on_all_queries = options;
  on_all_queries.rank.choose = ChooseOn::kTrain;
  return train_ranker(pools, on_all_queries, session, make_fusion_trainer, on_new_best);
}

RankResult solve(const FusionData& data, const Options& options, Observer& observer,
                 Communicator* communicator) {
  return solve_collectively<RankResult>(data, options, check_fusion_options, observer, communicator);
}

rank::TrecTable fuse(const rank::Model& model, const std::vector<rank::TrecTable>& runs) {
  if (runs.empty()) throw InputError("there are no runs; give those that the model fuses");
  if (model.kind != rank::ModelKind::kFusion) throw InputError("this model scores features, not runs");
  const rank::Dataset pool = rank::pool_runs(in_order_of(std::span(model.feature_names).subspan(1), runs));
  return rank::to_run(pool, predict(model, pool, 1));
}

}  // namespace Atoll
