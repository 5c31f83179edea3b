// A ranking formula as a tree, and its value in double precision.
#pragma once

#include <array>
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

// The nodes are in postfix order, so each subtree is a range that ends with its root.
struct Expression {
  std::vector<Node> nodes;

  int root() const { return static_cast<int>(nodes.size()) - 1; }
  // The ids of the features, or the places of the parameters, that it uses, ascending.
  std::vector<int> used(Node::Kind kind) const;
};

// Evaluates subtrees for one document after another. The expression and the parameters must outlive it.
// Comparisons are in single precision, as features are, so that a feature of 4.1 equals the number 4.1.
class Evaluator {
 public:
  Evaluator(const Expression& expression, std::span<const double> parameters);

  // Features that the data lacks are 0.
  double value_of(int root, const Dataset& data, const Document& document);

 private:
  const Expression& expression_;
  std::span<const double> parameters_;
  std::vector<double> values_;  // by node
};

}  // namespace Atoll::rank
