// A formula in the languages of search engines.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "rank/formula/expression.hpp"

namespace Atoll::rank {

// What takes the place of the names.
struct Substitutions {
  std::span<const double> parameters;
  std::function<std::string(int id)> feature;
};

// The subtree as a Lucene expression, or as a Solr function query.
std::string to_lucene_expression(const Expression& expression, int root, const Substitutions& names);
std::string to_function_query(const Expression& expression, int root, const Substitutions& names);

}  // namespace Atoll::rank
