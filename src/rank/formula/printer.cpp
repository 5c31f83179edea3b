// Lucene takes a condition's integer part, so 0.5 would be false there, and computes in double precision.
// Every condition is therefore printed as a comparison, and a threshold as the bound at which rounding meets
// it.
#include "rank/formula/printer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "rank/formula/syntax.hpp"

namespace Atoll::rank {
namespace {

// The furthest double on that side of a float that still rounds to it.
double rounding_bound(float value, float side) {
  const double midpoint =
      (double{value} + std::nextafter(value, side * std::numeric_limits<float>::infinity())) / 2;
  return static_cast<float>(midpoint) == value ? midpoint : std::nextafter(midpoint, double{value});
}

std::string print_number(double number) {
  return std::signbit(number) ? fmt::format("({})", number) : fmt::format("{}", number);
}

class LucenePrinter {
 public:
  LucenePrinter(const Expression& expression, const Substitutions& names)
      : expression_(expression),
        nodes_(expression.nodes),
        in_conditions_(expression.in_conditions()),
        names_(names) {}

  // In brackets if it binds more loosely than `needed`.
  std::string print(int index, Precedence needed) const {
    const Node& node = nodes_[index];
    if (node.kind == Node::Kind::kFeature) return names_.feature(node.index);
    if (node.kind != Node::Kind::kOperation) {
      const double number = constant_at(expression_, index, names_).value_or(0);
      return print_number(in_conditions_[index] && std::isfinite(as_feature(number)) ? as_feature(number)
                                                                                     : number);
    }
    const std::string text = print_operation(node);
    return spelling_of(node.operation).precedence < needed ? "(" + text + ")" : text;
  }

 private:
  std::string operand(const Node& node, int which, Precedence needed) const {
    const int index = node.operands[which];
    if (!takes_truth(node.operation, which) || gives_truth(nodes_[index])) return print(index, needed);
    return "(" + print(index, Precedence::kComparison) + " != 0)";
  }

  // The operand of a comparison that is a constant, if rounding the other could decide the result.
  std::optional<int> threshold_of(const Node& node) const {
    for (const int which : {1, 0}) {
      const std::optional<double> constant = constant_at(expression_, node.operands[which], names_);
      if (!constant || as_feature(*constant) == 0 || !(std::abs(*constant) < kLargeValue)) continue;
      const Node& other = nodes_[node.operands[1 - which]];
      const bool is_exact =
          other.kind == Node::Kind::kFeature ? as_feature(*constant) == *constant : gives_truth(other);
      if (!is_exact) return which;
    }
    return std::nullopt;
  }

  std::string print_threshold(const Node& node, int which) const {
    using enum Operation;
    const auto threshold =
        static_cast<float>(constant_at(expression_, node.operands[which], names_).value_or(0));
    const double low = rounding_bound(threshold, -1);
    const double high = rounding_bound(threshold, 1);
    const std::string other = print(node.operands[1 - which], Precedence::kSum);
    if (node.operation == kEqual || node.operation == kNotEqual) {
      const std::string equal =
          fmt::format("abs({} - {}) <= {}", other, print_number((low + high) / 2), (high - low) / 2);
      return node.operation == kEqual ? equal : "!(" + equal + ")";
    }
    const bool takes_high = (node.operation == kGreater || node.operation == kLessOrEqual) == (which == 1);
    const std::string bound = print_number(takes_high ? high : low);
    return fmt::format("{} {} {}", which == 1 ? other : bound, spelling_of(node.operation).lucene,
                       which == 1 ? bound : other);
  }

  std::string print_operation(const Node& node) const {
    if (const std::optional<int> which = is_comparison(node.operation) ? threshold_of(node) : std::nullopt)
      return print_threshold(node, *which);
    const Spelling& spelling = spelling_of(node.operation);
    const auto tighter = static_cast<Precedence>(static_cast<int>(spelling.precedence) + 1);
    if (spelling.precedence == Precedence::kUnary)
      return std::string(spelling.lucene) + operand(node, 0, tighter);
    if (spelling.precedence == Precedence::kFunction) {
      std::string text = fmt::format("{}({}", spelling.lucene, operand(node, 0, Precedence::kConditional));
      if (operand_count(node.operation) == 2) text += ", " + operand(node, 1, Precedence::kConditional);
      return text + ")";
    }
    if (node.operation == Operation::kSelect) {
      return fmt::format("{} ? {} : {}", operand(node, 0, tighter), operand(node, 1, tighter),
                         operand(node, 2, spelling.precedence));
    }
    return fmt::format("{} {} {}", operand(node, 0, spelling.precedence), spelling.lucene,
                       operand(node, 1, tighter));
  }

  const Expression& expression_;
  const std::vector<Node>& nodes_;
  std::vector<bool> in_conditions_;
  const Substitutions& names_;
};

}  // namespace

bool gives_truth(const Node& node) {
  if (node.kind != Node::Kind::kOperation) return false;
  const Precedence precedence = spelling_of(node.operation).precedence;
  return node.operation == Operation::kNot ||
         (Precedence::kOr <= precedence && precedence <= Precedence::kComparison);
}

std::optional<double> constant_at(const Expression& expression, int index, const Substitutions& names) {
  const Node& node = expression.nodes[index];
  if (node.kind == Node::Kind::kFeature) return std::nullopt;
  if (node.kind != Node::Kind::kOperation)
    return node.kind == Node::Kind::kNumber ? node.number : names.parameters[node.index];
  if (node.operation != Operation::kNegate && node.operation != Operation::kIdentity) return std::nullopt;
  const std::optional<double> operand = constant_at(expression, node.operands[0], names);
  return operand && node.operation == Operation::kNegate ? -*operand : operand;
}

std::string to_lucene_expression(const Expression& expression, int root, const Substitutions& names) {
  return LucenePrinter(expression, names).print(root, Precedence::kConditional);
}

}  // namespace Atoll::rank
