#include "rank/formula/expression.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "rank/sparse_matrix.hpp"

namespace Atoll::rank {
namespace {

struct DoubleMath {
  static double abs(double x) { return std::abs(x); }
  static double sqrt(double x) { return std::sqrt(x); }
  static double exp(double x) { return std::exp(x); }
  static double ln(double x) { return std::log(x); }
  static double log10(double x) { return std::log10(x); }
  static double pow(double x, double y) { return std::pow(x, y); }
};

float feature_value(const Dataset& data, const Document& document, int id) {
  if (id >= data.width) return 0;
  if (!data.is_sparse()) return document.features[id];
  const SparseRow row = sparse_features_of(data, document);
  const auto found = std::ranges::lower_bound(row.indices, id);
  return found != row.indices.end() && *found == id ? row.values[found - row.indices.begin()] : 0;
}

}  // namespace

std::vector<int> Expression::used(Node::Kind kind) const {
  std::set<int> indices;
  for (const Node& node : nodes) {
    if (node.kind == kind) indices.insert(node.index);
  }
  return {indices.begin(), indices.end()};
}

Evaluator::Evaluator(const Expression& expression, std::span<const double> parameters)
    : expression_(expression), parameters_(parameters), values_(expression.nodes.size()) {}

double Evaluator::value_of(int root, const Dataset& data, const Document& document) {
  for (int index = expression_.nodes[root].first; index <= root; ++index) {
    const Node& node = expression_.nodes[index];
    double& value = values_[index];
    switch (node.kind) {
      case Node::Kind::kNumber:
        value = node.number;
        break;
      case Node::Kind::kFeature:
        value = feature_value(data, document, node.index);
        break;
      case Node::Kind::kParameter:
        value = parameters_[node.index];
        break;
      case Node::Kind::kOperation:
        dispatch_operation<double, DoubleMath>(node.operation, [&](const auto& function) {
          const auto operand = [&](int which) {
            const double exact = values_[node.operands[which]];
            return is_comparison(node.operation) ? static_cast<float>(exact) : exact;
          };
          value = function(operand(0), operand(1), operand(2));
        });
    }
  }
  return values_[root];
}

}  // namespace Atoll::rank
