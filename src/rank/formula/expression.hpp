// A ranking formula as a tree, and its value in double precision.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "kernels/rank/operations.hpp"
#include "rank/dataset.hpp"

namespace Atoll::rank {

struct Node {
  enum class Kind { kNumber, kFeature, kParameter, kOperation };

  Kind kind = Kind::kNumber;
  double number = 0;
  int index = 0;  // a feature's id, or a parameter's place in the list of them
  Operation operation = Operation::kIdentity;
  std::array<int, 3> operands = {};
  int first = 0;  // the node with which its subtree begins

  std::span<const int> used_operands() const {
    return std::span(operands).first(kind == Kind::kOperation ? operand_count(operation) : 0);
  }
};

// Whether the operation takes that operand as true or false.
inline bool takes_truth(Operation operation, int operand) {
  return operation == Operation::kNot || operation == Operation::kAnd || operation == Operation::kOr ||
         (operation == Operation::kSelect && operand == 0);
}

// As a data set keeps a value: its nearest float, unless it is large.
inline double as_feature(double value) {
  return std::abs(value) < kLargeValue || std::isinf(static_cast<float>(value)) ? static_cast<float>(value)
                                                                                : value;
}

// The nodes are in postfix order, so each subtree is a range that ends with its root.
struct Expression {
  std::vector<Node> nodes;

  int root() const { return static_cast<int>(nodes.size()) - 1; }
  // The ids of the features, or the places of the parameters, that it uses, ascending.
  std::vector<int> used(Node::Kind kind) const;

  // By node: whether it is part of an operand of a comparison, or of one that is taken as true or false.
  std::vector<bool> in_conditions() const;
};

// Evaluates subtrees for one document after another. The expression and the parameters must outlive it.
// Each step of a condition is rounded as features are, so that a feature of 4.1 equals the number 4.1, and a
// threshold is met exactly where it is in the search and in Solr.
class Evaluator {
 public:
  Evaluator(const Expression& expression, std::span<const double> parameters);

  // Features that the data lacks are 0.
  double value_of(int root, const Dataset& data, const Document& document);

 private:
  const Expression& expression_;
  std::span<const double> parameters_;
  std::vector<bool> in_conditions_;
  std::vector<double> values_;  // by node
};

}  // namespace Atoll::rank
