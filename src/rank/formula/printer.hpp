// A formula in the languages of search engines.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "rank/formula/expression.hpp"

namespace Atoll::rank {

// What takes the place of the names.
struct Substitutions {
  std::span<const double> parameters;
  std::function<std::string(int id)> feature;
};

// The subtree as a Lucene expression.
std::string to_lucene_expression(const Expression& expression, int root, const Substitutions& names);

// The whole as a Solr function query. Throws InputError if Solr could not parse one so deep.
std::string to_function_query(const Expression& expression, const Substitutions& names);

// Whether the node's value is 1 or 0, for true or false.
bool gives_truth(const Node& node);

// That of a number or a parameter, which may have signs before it.
std::optional<double> constant_at(const Expression& expression, int index, const Substitutions& names);

}  // namespace Atoll::rank
