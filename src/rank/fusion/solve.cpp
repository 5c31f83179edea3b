#include "rank/fusion/solve.hpp"

#include <fmt/core.h>

#include "rank/alignment.hpp"
#include "rank/checks.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/fusion/run_checks.hpp"
#include "rank/io/trec_files.hpp"
#include "rank/solver.hpp"
#include "rank/training/trainer.hpp"

namespace Atoll {
namespace {

rank::Dataset judged_pool(const std::vector<rank::TrecTable>& runs, const rank::TrecTable& qrels,
                          const DataChecks& checks, Observer& observer) {
  rank::Dataset pool = rank::checked_pool(runs, qrels, checks);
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
                                         const std::vector<rank::TrecTable>& given,
                                         const DataChecks& checks) {
  std::vector<rank::TrecTable> runs;
  for (const int place : rank::match_runs(names, rank::run_names(given), checks))
    runs.push_back(given[place]);
  return runs;
}

rank::Dataset test_pool(const JudgedRuns& train, const JudgedRuns& test, const DataChecks& checks,
                        Observer& observer) {
  const std::vector<std::string> names = rank::run_names(train.runs);
  const std::vector<rank::TrecTable> runs =
      blaming("fuse.test_runs", [&] { return in_order_of(names, test.runs, checks); });
  for (const std::string& note : rank::notes_on_pairing(names, rank::run_names(test.runs)))
    observer.note("in the test, " + note);
  return judged_pool(runs, test.qrels, checks, observer);
}

}  // namespace

rank::Dataset rank::pool_in_order(std::span<const std::string> names, const std::vector<TrecTable>& runs,
                                  const DataChecks& checks) {
  return pool_runs(in_order_of(names, runs, checks));
}

RankingData rank::judged_pools(const FusionData& data, const DataChecks& checks, Observer& observer) {
  check_run_count(data.train.runs.size());
  RankingData pools{judged_pool(data.train.runs, data.train.qrels, checks, observer)};
  if (data.test) pools.test = test_pool(data.train, *data.test, checks, observer);
  pools.baseline = data.baseline;
  return pools;
}

RankResult rank::train_fusion(const RankingData& pools, Options& options, Session& session,
                              const OnNewModel& on_new_best) {
  options.rank.choose = ChooseOn::kTrain;
  return train(pools, options, session, make_fusion_trainer, on_new_best);
}

RankResult solve(const FusionData& data, const Options& options, Observer& observer,
                 Communicator* communicator) {
  return solve_in_new_session(
      options, observer, communicator, rank::check_fusion_options, [&](Options& resolved, Session& session) {
        return rank::train_fusion(rank::judged_pools(data, resolved.data_checks(), session.observer()),
                                  resolved, session);
      });
}

rank::TrecTable fuse(const rank::Model& model, const std::vector<rank::TrecTable>& runs,
                     const Options& options) {
  if (runs.empty()) throw InputError("there are no runs; give those that the model fuses");
  if (model.kind != rank::ModelKind::kFusion) throw InputError("this model scores features, not runs");
  const rank::Dataset pool =
      rank::pool_in_order(std::span(model.feature_names).subspan(1), runs, options.data_checks());
  return rank::to_run(pool, predict(model, pool, 1));
}

}  // namespace Atoll
