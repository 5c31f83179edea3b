// Lucene takes a condition's integer part, so 0.5 would be false there. Both languages therefore get every
// condition as a comparison.
#include "rank/formula/printer.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "rank/formula/syntax.hpp"

namespace Atoll::rank {
namespace {

bool gives_truth(const Node& node) {
  if (node.kind != Node::Kind::kOperation) return false;
  const Precedence precedence = spelling_of(node.operation).precedence;
  return node.operation == Operation::kNot ||
         (Precedence::kOr <= precedence && precedence <= Precedence::kComparison);
}

bool takes_truth(Operation operation, int operand) {
  return operation == Operation::kNot || operation == Operation::kAnd || operation == Operation::kOr ||
         (operation == Operation::kSelect && operand == 0);
}

double number_of(const Node& node, const Substitutions& names) {
  return node.kind == Node::Kind::kNumber ? node.number : names.parameters[node.index];
}

// The value of a number or a parameter, which may have signs before it.
std::optional<double> constant_at(const std::vector<Node>& nodes, int index, const Substitutions& names) {
  const Node& node = nodes[index];
  if (node.kind == Node::Kind::kFeature) return std::nullopt;
  if (node.kind != Node::Kind::kOperation) return number_of(node, names);
  if (node.operation != Operation::kNegate && node.operation != Operation::kIdentity) return std::nullopt;
  const std::optional<double> operand = constant_at(nodes, node.operands[0], names);
  return operand && node.operation == Operation::kNegate ? -*operand : operand;
}

// Engines widen a feature and compare in double precision. A constant beside it must be widened likewise.
std::optional<double> threshold_of(const std::vector<Node>& nodes, const Node& node, int which,
                                   const Substitutions& names) {
  if (!is_comparison(node.operation) || nodes[node.operands[1 - which]].kind != Node::Kind::kFeature)
    return std::nullopt;
  const std::optional<double> constant = constant_at(nodes, node.operands[which], names);
  if (!constant || std::isinf(static_cast<float>(*constant))) return std::nullopt;
  return static_cast<float>(*constant);
}

class LucenePrinter {
 public:
  LucenePrinter(const Expression& expression, const Substitutions& names)
      : nodes_(expression.nodes), names_(names) {}

  // In brackets if it binds more loosely than `needed`.
  std::string print(int index, Precedence needed) const {
    const Node& node = nodes_[index];
    if (node.kind == Node::Kind::kFeature) return names_.feature(node.index);
    if (node.kind != Node::Kind::kOperation) return print_number(number_of(node, names_));
    const std::string text = print_operation(node);
    return spelling_of(node.operation).precedence < needed ? "(" + text + ")" : text;
  }

 private:
  static std::string print_number(double number) {
    return std::signbit(number) ? fmt::format("({})", number) : fmt::format("{}", number);
  }

  std::string operand(const Node& node, int which, Precedence needed) const {
    if (const auto threshold = threshold_of(nodes_, node, which, names_)) return print_number(*threshold);
    const int index = node.operands[which];
    if (!takes_truth(node.operation, which) || gives_truth(nodes_[index])) return print(index, needed);
    return "(" + print(index, Precedence::kComparison) + " != 0)";
  }

  std::string print_operation(const Node& node) const {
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

  const std::vector<Node>& nodes_;
  const Substitutions& names_;
};

class SolrPrinter {
 public:
  SolrPrinter(const Expression& expression, const Substitutions& names)
      : nodes_(expression.nodes), names_(names) {}

  std::string print(int index) const {
    const Node& node = nodes_[index];
    if (node.kind == Node::Kind::kFeature) return names_.feature(node.index);
    if (node.kind != Node::Kind::kOperation) return fmt::format("{}", number_of(node, names_));
    if (node.operation == Operation::kNegate) return "sub(0," + arguments(node) + ")";
    if (node.operation == Operation::kNotEqual) return "not(eq(" + arguments(node) + "))";
    return fmt::format("{}({})", spelling_of(node.operation).solr, arguments(node));
  }

 private:
  // A chain of one associative operation is a single call.
  std::string arguments(const Node& node) const {
    using enum Operation;
    const bool is_associative = node.operation == kAdd || node.operation == kMultiply ||
                                node.operation == kMin || node.operation == kMax;
    std::string text;
    for (int which = 0; which < operand_count(node.operation); ++which) {
      const int index = node.operands[which];
      const Node& operand = nodes_[index];
      if (which > 0) text += ',';
      if (const auto threshold = threshold_of(nodes_, node, which, names_)) {
        text += fmt::format("{}", *threshold);
      } else if (is_associative && operand.kind == Node::Kind::kOperation &&
                 operand.operation == node.operation) {
        text += arguments(operand);
      } else if (takes_truth(node.operation, which) && !gives_truth(operand)) {
        text += "not(eq(" + print(index) + ",0))";
      } else {
        text += print(index);
      }
    }
    return text;
  }

  const std::vector<Node>& nodes_;
  const Substitutions& names_;
};

}  // namespace

std::string to_lucene_expression(const Expression& expression, int root, const Substitutions& names) {
  return LucenePrinter(expression, names).print(root, Precedence::kConditional);
}

std::string to_function_query(const Expression& expression, int root, const Substitutions& names) {
  return SolrPrinter(expression, names).print(root);
}

}  // namespace Atoll::rank
