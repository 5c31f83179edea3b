#include "api/fusion.hpp"

#include <fmt/core.h>

#include "api/checks.hpp"
#include "api/rank_session.hpp"
#include "api/rank_trainer.hpp"
#include "rank/alignment.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/io/trec_files.hpp"
#include "support/text.hpp"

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

// In the order of the training runs.
std::vector<rank::TrecTable> test_runs(const FusionData& data, const std::vector<rank::TrecTable>& given,
                                       Observer& observer) {
  const std::vector<std::string> wanted = rank::run_names(data.train.runs);
  const std::vector<std::string> names = rank::run_names(given);
  std::vector<rank::TrecTable> runs;
  try {
    for (const int place : rank::match_runs(wanted, names)) {
      if (const std::string& name = wanted[runs.size()]; name != names[place])
        observer.note(fmt::format("the test run {} is taken for {}", quote(names[place]), quote(name)));
      runs.push_back(given[place]);
    }
  } catch (const InputError& error) {
    throw OptionError("fuse.test_runs", error.what());
  }
  return runs;
}

}  // namespace

RankResult solve(const FusionData& data, const Options& options, Session& session,
                 const std::function<void(const rank::Model&)>& on_new_best) {
  check_fusion_options(options);
  check_run_count(data.train.runs.size());
  RankingData pools{judged_pool(data.train.runs, data.train.qrels, session.observer())};
  if (data.test) {
    pools.test = judged_pool(test_runs(data, data.test->runs, session.observer()), data.test->qrels,
                             session.observer());
  }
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
  const rank::Dataset pool = rank::pool_runs(runs);
  return rank::to_run(pool, predict(align_to(model, pool), pool, 1));
}

}  // namespace Atoll
