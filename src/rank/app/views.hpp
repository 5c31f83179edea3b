// The report's cards for a model, from its run's result.json.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "io/json.hpp"
#include "rank/model.hpp"

namespace Atoll::rank {

// Its metrics beside the baselines', its comparison_cards(), and its weights, curves or formula_card().
std::string model_cards(const Json& result, const Model& model);

// The gain over a baseline, and the queries that moved most. Empty for a result that has no comparison.
std::string comparison_cards(const Json& result);

// A formula, and each parameter's value and effect.
std::string formula_card(const Json& result, const std::string& formula);

}  // namespace Atoll::rank
