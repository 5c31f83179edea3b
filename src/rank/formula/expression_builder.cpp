#include "rank/formula/expression_builder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "rank/formula/syntax.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// These bound the recursion of the parser, and of whatever walks the tree.
constexpr int kMaxNesting = 64;
constexpr int kMaxHeight = 1000;

// An error shows this much of the line on either side of the fault.
constexpr std::size_t kContextBytes = 50;

// For what other languages write.
std::string_view advice_at(std::string_view rest) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kAdvice{{
      {"^", "; write a power as pow(x, y)"},
      {"*", "; write a power as pow(x, y)"},
      {"=", "; compare with =="},
      {"&", "; join conditions with &&"},
      {"and ", "; join conditions with &&"},
      {"|", "; join conditions with ||"},
      {"or ", "; join conditions with ||"},
  }};
  const auto* const found =
      std::ranges::find_if(kAdvice, [&](const auto& advice) { return rest.starts_with(advice.first); });
  return found == kAdvice.end() ? "" : found->second;
}

std::string suggestion_for_function(std::string_view name) {
  if (name == "log") return "write ln or log10";
  if (name == "if") return "write condition ? x : y";
  std::vector<std::string> names;
  for (const Spelling& spelling : kSpellings) {
    if (spelling.precedence == Precedence::kFunction) names.emplace_back(spelling.lucene);
  }
  const std::optional<std::string> match = close_match(name, names);
  return fmt::format("{} {}. A column such as bm25(title) is written bm25_title_",
                     match ? "did you mean " + quote(*match) + "? There are" : "there are",
                     fmt::join(names, ", "));
}

}  // namespace

void ExpressionBuilder::add_leaf(Node node) {
  node.first = expression_.root() + 1;
  expression_.nodes.push_back(node);
  subtrees_.push_back({expression_.root(), 1});
}

void ExpressionBuilder::add_number(std::string_view token) {
  if (token.size() > 1 && token[0] == '0' && '0' <= token[1] && token[1] <= '9')
    fail("Lucene would read " + quote(token) + " as octal; remove the leading 0", token.data());
  const std::optional<double> number = parse_real(token);
  if (!number) fail(quote(token) + " is out of range", token.data());
  add_leaf({.kind = Node::Kind::kNumber, .number = *number});
}

void ExpressionBuilder::add_name(std::string_view token) {
  try {
    add_leaf(resolve_(token));
  } catch (const InputError& error) {
    fail(error.what(), token.data());
  }
}

void ExpressionBuilder::add_operation(Operation operation, const char* place) {
  Node node{.kind = Node::Kind::kOperation, .operation = operation};
  int height = 0;
  for (int operand = operand_count(operation) - 1; operand >= 0; --operand) {
    node.operands[operand] = subtrees_.back().root;
    height = std::max(height, subtrees_.back().height + 1);
    subtrees_.pop_back();
  }
  if (height > kMaxHeight)
    fail(fmt::format("over {} operations build on one another; group them in brackets", kMaxHeight), place);
  node.first = expression_.nodes[node.operands[0]].first;
  expression_.nodes.push_back(node);
  subtrees_.push_back({expression_.root(), height});
}

void ExpressionBuilder::begin_call(std::string_view name) {
  const auto* const found = std::ranges::find(kSpellings, name, &Spelling::lucene);
  if (found == kSpellings.end())
    fail(fmt::format("there is no function {}; {}", quote(name), suggestion_for_function(name)), name.data());
  calls_.push_back({name, found->operation, subtrees_.size()});
}

// min and max of several values become a chain of pairs.
void ExpressionBuilder::end_call() {
  const auto [name, operation, earlier_subtrees] = calls_.back();
  calls_.pop_back();
  const auto given = static_cast<int>(subtrees_.size() - earlier_subtrees);
  const int needed = operand_count(operation);
  const bool takes_more = operation == Operation::kMin || operation == Operation::kMax;
  if (given < needed || (given > needed && !takes_more)) {
    fail(fmt::format("{} takes {}{} argument{}, not {}", name, takes_more ? "at least " : "", needed,
                     needed == 1 ? "" : "s", given),
         name.data());
  }
  for (int count = needed; count <= given; ++count) add_operation(operation, name.data());
}

void ExpressionBuilder::descend(const char* place) {
  if (++nesting_ > kMaxNesting)
    fail(fmt::format("this is nested over {} deep; simplify it", kMaxNesting), place);
}

void ExpressionBuilder::fail_expecting(const std::string& what, const char* place) const {
  const std::string_view rest = trim(text_.substr(place - text_.data()));
  if (rest.empty()) {
    const std::string_view content = trim(text_);
    fail("the formula ends where it needs " + what, content.data() + content.size());
  }
  fail(fmt::format("expected {}{}", what, advice_at(rest)), rest.data());
}

void ExpressionBuilder::fail(const std::string& fault, const char* place) const {
  const std::string_view before = text_.substr(0, place - text_.data());
  const std::string_view after = text_.substr(before.size());
  const std::string_view line_before = before.substr(before.rfind('\n') + 1);
  const std::string_view left =
      line_before.substr(line_before.size() - std::min(line_before.size(), kContextBytes));
  std::string excerpt = std::string(left).append(after.substr(0, std::min(after.find('\n'), kContextBytes)));
  // The parser accepts only ASCII, so only what follows the fault can hold anything else.
  std::ranges::replace_if(
      excerpt, [](char byte) { return (byte & 0x80) != 0; }, '?');
  throw InputError(fmt::format("line {}, column {}: {}\n  {}\n  {:>{}}", std::ranges::count(before, '\n') + 1,
                               line_before.size() + 1, fault, replace_control_characters(excerpt, ' '), '^',
                               left.size() + 1));
}

}  // namespace Atoll::rank
