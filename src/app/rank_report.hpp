// What a ranking run tells of its model and of the baselines: fields of result.json, and a table.
#pragma once

#include <optional>
#include <string>

#include "app/rank_data.hpp"
#include "rank/model.hpp"

namespace Atoll {

struct RankModels {
  rank::Model evolved;
  std::optional<rank::Model> seed;
  std::optional<rank::Model> best_feature;
};

// Every figure is computed in double precision from the models. Returns the table.
std::string report_ranking(const RankData& data, const RankModels& models, const rank::Metric& fitness,
                           rank::EmptyQueries empty, int threads, Json& result);

}  // namespace Atoll
