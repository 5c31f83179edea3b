#include "rank/formula/expression.hpp"

#include <algorithm>
#include <cmath>
#include <set>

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

}  // namespace

std::vector<int> Expression::used(Node::Kind kind) const {
  std::set<int> indices;
  for (const Node& node : nodes) {
    if (node.kind == kind) indices.insert(node.index);
  }
  return {indices.begin(), indices.end()};
}

std::vector<bool> Expression::in_conditions() const {
  std::vector<bool> inside(nodes.size());
  for (int index = root(); index >= 0; --index) {
    const Node& node = nodes[index];
    for (int which = 0; which < std::ssize(node.used_operands()); ++which)
      inside[node.operands[which]] =
          inside[index] || is_comparison(node.operation) || takes_truth(node.operation, which);
  }
  return inside;
}

Evaluator::Evaluator(const Expression& expression, std::span<const double> parameters)
    : expression_(expression),
      parameters_(parameters),
      in_conditions_(expression.in_conditions()),
      values_(expression.nodes.size()) {}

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
          const auto operand = [&](int which) { return values_[node.operands[which]]; };
          value = function(operand(0), operand(1), operand(2));
        });
    }
    if (in_conditions_[index]) value = as_feature(value);
  }
  return values_[root];
}

}  // namespace Atoll::rank
