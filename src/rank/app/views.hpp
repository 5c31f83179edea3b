// The report's cards for a model, from its run's result.json.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "app/report/html.hpp"
#include "io/json.hpp"
#include "rank/model.hpp"

namespace Atoll::rank {

// Its comparison_cards() and front_cards(), its weights, curves or formula_card(), and its metrics.
std::string model_cards(const Json& result, const Model& model);

// The gain over a baseline, and the queries that moved most. Empty for a result that has no comparison.
std::string comparison_cards(const Json& result);

// The headline figures of that comparison.
html::Figures gain_figures(const Json& result);

// The front between relevance and rank.secondary. Empty for a result that has none.
std::string front_cards(const Json& result);

// A formula, and each parameter's value and effect.
std::string formula_card(const Json& result, const std::string& formula);

}  // namespace Atoll::rank
