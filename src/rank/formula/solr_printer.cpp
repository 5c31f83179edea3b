// Solr's arithmetic is in single precision, but it keeps constants, some fields and its elementary functions
// in double, and compares as Java's Double.compare does: NaN is above everything, and -0 below 0. sum(x)
// makes a float of any value, Booleans too, and 0 of -0.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rank/formula/printer.hpp"
#include "rank/formula/syntax.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

// Solr's parser recurses, and overflows its stack at about twice this.
constexpr int kMaxNestedCalls = 400;

class SolrPrinter {
 public:
  SolrPrinter(const Expression& expression, const Substitutions& names)
      : expression_(expression),
        nodes_(expression.nodes),
        in_conditions_(expression.in_conditions()),
        names_(names) {}

  std::string print(int index) const {
    using enum Operation;
    const Node& node = nodes_[index];
    if (node.kind == Node::Kind::kFeature) return names_.feature(node.index);
    if (const std::optional<double> constant = constant_at(expression_, index, names_))
      return print_constant(*constant, index);
    if (is_comparison(node.operation)) return print_comparison(node);
    if (node.operation == kIdentity) return print(node.operands[0]);
    if (node.operation == kNegate) return negated(node.operands[0]);
    if (is_long_sum(node)) return "sum(" + terms(index) + ")";
    const std::string call = fmt::format("{}({})", spelling_of(node.operation).solr, arguments(node));
    const bool is_double = node.operation == kPow || (kSqrt <= node.operation && node.operation <= kLog10);
    return is_double && in_conditions_[index] ? "sum(" + call + ")" : call;
  }

 private:
  // -0 would be read as an integer, and so lose its sign.
  std::string print_constant(double constant, int index) const {
    if (constant == 0 && std::signbit(constant)) return "-0.0";
    return fmt::format(
        "{}", in_conditions_[index] && std::isfinite(as_feature(constant)) ? as_feature(constant) : constant);
  }

  std::string negated(int index) const { return "product(-1," + print(index) + ")"; }

  static bool is_sum(const Node& node) {
    return node.kind == Node::Kind::kOperation &&
           (node.operation == Operation::kAdd || node.operation == Operation::kSubtract);
  }

  bool is_long_sum(const Node& node) const { return is_sum(node) && is_sum(nodes_[node.operands[0]]); }

  // Chains are one call, which keeps the nesting shallow. Solr takes its arguments from the left, so only
  // those on that side join it.
  std::string terms(int index) const {
    const Node& node = nodes_[index];
    if (!is_sum(node)) return print(index);
    return terms(node.operands[0]) + "," +
           (node.operation == Operation::kAdd ? print(node.operands[1]) : negated(node.operands[1]));
  }

  std::string arguments(const Node& node) const {
    using enum Operation;
    const bool takes_many = node.operation == kMultiply || node.operation == kMin || node.operation == kMax;
    std::string text;
    for (int which = 0; which < operand_count(node.operation); ++which) {
      const int index = node.operands[which];
      const Node& operand = nodes_[index];
      if (which > 0) text += ',';
      if (takes_many && which == 0 && operand.kind == Node::Kind::kOperation &&
          operand.operation == node.operation) {
        text += arguments(operand);
      } else if (takes_truth(node.operation, which) && !gives_truth(operand)) {
        text += "not(eq(sum(" + print(index) + "),0))";
      } else {
        text += print(index);
      }
    }
    return text;
  }

  bool is_always_finite(int index) const {
    return nodes_[index].kind == Node::Kind::kFeature || gives_truth(nodes_[index]) ||
           constant_at(expression_, index, names_);
  }

  // Where NaN may occur, the difference is compared with 0 in the way that NaN fails.
  std::string print_comparison(const Node& node) const {
    using enum Operation;
    const Operation operation = node.operation == kNotEqual ? kEqual : node.operation;
    const int finite_operands = is_always_finite(node.operands[0]) + is_always_finite(node.operands[1]);
    std::string left = print(node.operands[0]);
    std::string right = print(node.operands[1]);
    std::string text;
    if (finite_operands == 2) {
      text = fmt::format("{}(sum({}),sum({}))", spelling_of(operation).solr, left, right);
    } else {
      if (operation == kGreater || operation == kGreaterOrEqual) std::swap(left, right);
      const bool is_strict = operation == kLess || operation == kGreater;
      if (finite_operands == 0 && !is_strict) {  // equal infinities would differ by NaN
        for (std::string* const side : {&left, &right}) *side = "max(min(" + *side + ",3.4e38),-3.4e38)";
      }
      text = fmt::format("{}(sum(sub({},{})),0)",
                         operation == kEqual ? "eq"
                         : is_strict         ? "lt"
                                             : "lte",
                         left, right);
    }
    return node.operation == kNotEqual ? "not(" + text + ")" : text;
  }

  const Expression& expression_;
  const std::vector<Node>& nodes_;
  std::vector<bool> in_conditions_;
  const Substitutions& names_;
};

}  // namespace

std::string to_function_query(const Expression& expression, const Substitutions& names) {
  std::string query = SolrPrinter(expression, names).print(expression.root());
  int depth = 0;
  for (const char letter : query) {
    depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    if (depth <= kMaxNestedCalls) continue;
    throw InputError(
        fmt::format("the function query would nest over {} calls, which Solr cannot parse; group the "
                    "formula's long chains in brackets",
                    kMaxNestedCalls));
  }
  return query;
}

}  // namespace Atoll::rank
