// Builds a formula's tree from the parser's events, which come in postfix order, and words its errors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rank/formula/parser.hpp"

namespace Atoll::rank {

// Every token and place lies in the text. Every fault is an InputError.
class ExpressionBuilder {
 public:
  ExpressionBuilder(std::string_view text, const NameResolver& resolve) : text_(text), resolve_(resolve) {}

  void add_number(std::string_view token);
  void add_name(std::string_view token);
  // Takes the latest subtrees as its operands.
  void add_operation(Operation operation, const char* place);

  void begin_call(std::string_view name);
  void end_call();

  // Around anything that the parser recurses into.
  void descend(const char* place);
  void ascend() { --nesting_; }

  [[noreturn]] void fail_expecting(const std::string& what, const char* place) const;

  Expression take() { return std::move(expression_); }

 private:
  struct Subtree {
    int root;
    int height;
  };

  struct Call {
    std::string_view name;
    Operation operation;
    std::size_t earlier_subtrees;
  };

  void add_leaf(Node node);
  [[noreturn]] void fail(const std::string& fault, const char* place) const;

  std::string_view text_;
  const NameResolver& resolve_;
  Expression expression_;
  std::vector<Subtree> subtrees_;  // that are not yet operands
  std::vector<Call> calls_;        // that have begun
  int nesting_ = 0;
};

}  // namespace Atoll::rank
