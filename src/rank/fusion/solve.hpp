// Learning to combine search runs, in memory. This header is installed, and so C++17.
#pragma once

#include <optional>
#include <vector>

#include "rank/solve.hpp"
#include "rank/trec.hpp"

namespace Atoll {

struct JudgedRuns {
  rank::TrecTable qrels;
  std::vector<rank::TrecTable> runs;
};

struct FusionData {
  JudgedRuns train;
  std::optional<JudgedRuns> test = {};       // other queries of the same systems; only reported on
  std::optional<rank::Model> baseline = {};  // a fusion to start from and to be tested against
};

// As solve() for a RankingData. The model has a term for each run, and metrics are those of trec_eval.
RankResult solve(const FusionData& data, const Options& options = {}, Observer& observer = Observer::none(),
                 Communicator* communicator = nullptr);

// Each query's documents with their fused scores, from the best. Runs are paired with the model's by their
// names, or in order if they have none. Only `accept` is read of the options. Throws InputError.
rank::TrecTable fuse(const rank::Model& model, const std::vector<rank::TrecTable>& runs,
                     const Options& options = {});

}  // namespace Atoll
