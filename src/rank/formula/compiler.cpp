#include "rank/formula/compiler.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <string>

#include "rank/formula/printer.hpp"

namespace Atoll::rank {
namespace {

bool is_commutative(Operation operation) {
  return operation == Operation::kAdd || operation == Operation::kMultiply || operation == Operation::kMin ||
         operation == Operation::kMax;
}

class Compiler {
 public:
  Compiler(const Expression& expression, int parameters)
      : expression_(expression),
        parameters_(parameters),
        facts_(expression.nodes.size()),
        in_conditions_(expression.in_conditions()) {
    for (int index = 0; index <= expression.root(); ++index) analyse(index);
    facts_.back().is_linear = true;
    for (int index = expression.root(); index >= 0; --index) pass_on_linearity(index);
  }

  Program compile() {
    const int root = expression_.root();
    if (is_direct(root)) {
      program_.instructions.push_back({.operands = {direct_operand(root)}});
    } else {
      emit(root, 0);
    }
    return std::move(program_);
  }

 private:
  // Of a subtree.
  struct Facts {
    bool has_features = false;
    bool has_parameters = false;
    int temporaries = 0;     // that its code needs
    bool is_linear = false;  // as Program::is_linear_in says
  };

  const Node& node_at(int index) const { return expression_.nodes[index]; }

  void analyse(int index) {
    const Node& node = node_at(index);
    Facts& facts = facts_[index];
    facts = {node.kind == Node::Kind::kFeature, node.kind == Node::Kind::kParameter};
    for (const int operand : node.used_operands()) {
      facts.has_features |= facts_[operand].has_features;
      facts.has_parameters |= facts_[operand].has_parameters;
    }
    int stored = 0;
    for (const int which : computed_operands(node))
      facts.temporaries = std::max(facts.temporaries, stored++ + facts_[node.operands[which]].temporaries);
  }

  void pass_on_linearity(int index) {
    using enum Operation;
    const Node& node = node_at(index);
    const Operation operation = node.operation;
    const bool is_sum =
        operation == kAdd || operation == kSubtract || operation == kNegate || operation == kIdentity;
    for (int which = 0; which < std::ssize(node.used_operands()); ++which) {
      const bool is_factor = operation == kMultiply || (operation == kDivide && which == 0);
      facts_[node.operands[which]].is_linear =
          facts_[index].is_linear &&
          (is_sum || (is_factor && !facts_[node.operands[1 - which]].has_features));
    }
  }

  // For the product of a parameter and an input: which operand is the parameter.
  std::optional<int> scaling_operand(const Node& node) const {
    if (node.kind != Node::Kind::kOperation || node.operation != Operation::kMultiply) return std::nullopt;
    for (const int which : {0, 1}) {
      const Facts& other = facts_[node.operands[1 - which]];
      if (node_at(node.operands[which]).kind == Node::Kind::kParameter && other.has_features &&
          !other.has_parameters)
        return which;
    }
    return std::nullopt;
  }

  // Whether an instruction can load the subtree's value, so that it needs no code.
  bool is_direct(int index) const {
    return !facts_[index].has_parameters || node_at(index).kind == Node::Kind::kParameter ||
           scaling_operand(node_at(index));
  }

  // Which operands need code, in the order of Sethi and Ullman: the one that needs most temporaries first.
  std::vector<int> computed_operands(const Node& node) const {
    std::vector<int> order(node.used_operands().size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](int which) { return is_direct(node.operands[which]); });
    std::ranges::stable_sort(order, std::greater(),
                             [&](int which) { return facts_[node.operands[which]].temporaries; });
    return order;
  }

  // Appends code that leaves the subtree's value in the accumulator.
  void emit(int index, int free_temporary) {
    const Node& node = node_at(index);
    Instruction instruction{.operation = node.operation};
    const std::vector<int> computed = computed_operands(node);
    for (const int which : computed) {
      emit(node.operands[which], free_temporary);
      if (which == computed.back()) break;
      program_.instructions.back().temporary = static_cast<std::int16_t>(free_temporary);
      instruction.operands[which] = Operand(Operand::kTemporary, free_temporary++);
    }
    for (int which = 0; which < operand_count(node.operation); ++which) {
      if (is_direct(node.operands[which])) instruction.operands[which] = direct_operand(node.operands[which]);
    }
    // The first operand is loaded into the accumulator, so it costs nothing if it is there already.
    if (is_commutative(node.operation) && instruction.operands[1].source() == Operand::kAccumulator)
      std::swap(instruction.operands[0], instruction.operands[1]);
    program_.instructions.push_back(instruction);
  }

  Operand direct_operand(int index) {
    const Node& node = node_at(index);
    if (node.kind == Node::Kind::kParameter) return Operand(Operand::kUniform, node.index);
    if (const std::optional<int> which = scaling_operand(node)) {
      return Operand(Operand::kScaledInput, node_at(node.operands[*which]).index,
                     input_for(node.operands[1 - *which]));
    }
    if (facts_[index].has_features) return Operand(Operand::kScaledInput, uniform_for(1), input_for(index));
    return Operand(Operand::kUniform, uniform_for(Evaluator(expression_, {}).value_of(index, {}, {})));
  }

  int uniform_for(double constant) {
    program_.constants.push_back(static_cast<float>(constant));
    return parameters_ + static_cast<int>(program_.constants.size()) - 1;
  }

  // Subtrees that read the same share an input.
  int input_for(int root) {
    // In a condition every step is rounded, which a bare feature does not show.
    const bool is_rounded = in_conditions_[root] && node_at(root).kind == Node::Kind::kOperation;
    const std::string text =
        (is_rounded ? "?" : "") +
        to_lucene_expression(expression_, root, {{}, [](int id) { return "f" + std::to_string(id); }});
    const auto [entry, is_new] = inputs_by_text_.try_emplace(text, static_cast<int>(program_.inputs.size()));
    if (is_new) {
      program_.inputs.push_back(root);
      program_.is_linear_in.push_back(true);
    }
    if (!facts_[root].is_linear) program_.is_linear_in[entry->second] = false;
    return entry->second;
  }

  const Expression& expression_;
  int parameters_;
  std::vector<Facts> facts_;
  std::vector<bool> in_conditions_;
  Program program_;
  std::map<std::string, int> inputs_by_text_;
};

}  // namespace

Program compile(const Expression& expression, int parameters) {
  return Compiler(expression, parameters).compile();
}

}  // namespace Atoll::rank
