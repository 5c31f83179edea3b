// Reads a formula in the syntax of Lucene's expressions; docs/reference/formulas.md describes it.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "rank/formula/expression.hpp"
#include "rank/model.hpp"

namespace Atoll::rank {

inline constexpr std::size_t kMaxFormulaBytes = 16 << 10;

// Makes the node for a name, or throws InputError.
using NameResolver = std::function<Node(std::string_view name)>;

// These throw InputError, whose message ends with the formula's line and a caret under the fault.
Expression parse_formula(std::string_view text, const NameResolver& resolve);
Expression parse_formula(const Model& model);

}  // namespace Atoll::rank
