// The grammar, for Boost.Spirit X3. It never backtracks over an action, so the builder sees each token once.
#include "rank/formula/parser.hpp"

#include <boost/spirit/home/x3.hpp>
#include <fmt/core.h>

#include "rank/formula/expression_builder.hpp"
#include "rank/formula/names.hpp"
#include "rank/formula/syntax.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace grammar {
namespace {

namespace x3 = boost::spirit::x3;

struct BuilderTag;

// A semantic action that calls act(builder, the parsed attribute, the place that the parser has reached).
template <class Act>
auto action(Act act) {
  return [act](auto& context) {
    ExpressionBuilder& builder = x3::get<BuilderTag>(context);
    act(builder, x3::_attr(context), x3::_where(context).begin());
  };
}

// One for a token that x3::raw has matched.
auto with_token(void (ExpressionBuilder::*member)(std::string_view)) {
  return action([member](auto& builder, auto token, auto) {
    (builder.*member)({token.begin(), token.end()});
  });
}

x3::symbols<Operation> operators(Precedence precedence) {
  x3::symbols<Operation> symbols;
  for (const Spelling& spelling : kSpellings) {
    if (spelling.precedence == precedence) symbols.add(std::string(spelling.lucene), spelling.operation);
  }
  return symbols;
}

const auto add_operation =
    action([](auto& builder, Operation operation, auto place) { builder.add_operation(operation, place); });
const auto end_call = action([](auto& builder, auto, auto) { builder.end_call(); });
const auto descend = x3::eps[action([](auto& builder, auto, auto place) { builder.descend(place); })];
const auto ascend = x3::eps[action([](auto& builder, auto, auto) { builder.ascend(); })];

// Left-associative operators between operands.
template <class Operand>
auto chain(const Operand& operand, Precedence precedence) {
  return operand >> *(operators(precedence) > operand)[add_operation];
}

// The names are what an error says was expected.
constexpr const char* kValue = "a number, a name or '('";
const x3::rule<class Conditional> conditional = kValue;
const x3::rule<class Disjunction> disjunction = kValue;
const x3::rule<class Conjunction> conjunction = kValue;
const x3::rule<class Equality> equality = kValue;
const x3::rule<class Relation> comparison = kValue;
const x3::rule<class Sum> sum = kValue;
const x3::rule<class Product> product = kValue;
const x3::rule<class Unary> unary = kValue;
const x3::rule<class Nested> nested = kValue;
const x3::rule<class Close> close = "an operator or ')'";
const x3::rule<class Colon> colon = "an operator or ':'";

const auto digits = +x3::char_('0', '9');
const auto letter = x3::char_('a', 'z') | x3::char_('A', 'Z') | '_';
const auto name = x3::raw[x3::lexeme[letter >> *(letter | digits | '.')]];
const auto mantissa = digits >> -('.' >> -digits) | '.' >> digits;
const auto exponent = (x3::lit('e') | 'E') >> -(x3::lit('+') | '-') >> digits;
const auto number = x3::raw[x3::lexeme[mantissa >> -exponent]];
const auto blank = x3::lit(' ') | '\t' | '\r' | '\n';

const auto arguments = '(' > nested > *(',' > nested) > close;
const auto call = &(name >> '(') >> name[with_token(&ExpressionBuilder::begin_call)] >> arguments[end_call];
const auto primary = call | name[with_token(&ExpressionBuilder::add_name)] |
                     number[with_token(&ExpressionBuilder::add_number)] | ('(' > nested > close);

const auto close_def = x3::lit(')');
const auto colon_def = x3::lit(':');
const auto nested_def = descend >> conditional >> ascend;
const auto unary_def = (operators(Precedence::kUnary) > descend > unary > ascend)[add_operation] | primary;
const auto product_def = chain(unary, Precedence::kProduct);
const auto sum_def = chain(product, Precedence::kSum);
const auto comparison_def = chain(sum, Precedence::kComparison);
const auto equality_def = chain(comparison, Precedence::kEquality);
const auto conjunction_def = chain(equality, Precedence::kAnd);
const auto disjunction_def = chain(conjunction, Precedence::kOr);
const auto conditional_def = disjunction >>
                             -(operators(Precedence::kConditional) > nested > colon > nested)[add_operation];

BOOST_SPIRIT_DEFINE(conditional, disjunction, conjunction, equality, comparison, sum, product, unary, nested,
                    close, colon)

void parse(std::string_view text, ExpressionBuilder& builder) {
  const char* next = text.data();
  const char* const end = next + text.size();
  try {
    x3::phrase_parse(next, end, x3::with<BuilderTag>(std::ref(builder))[x3::expect[conditional]], blank);
  } catch (const x3::expectation_failure<const char*>& failure) {
    builder.fail_expecting(failure.which(), failure.where());
  }
  if (next != end) builder.fail_expecting("an operator", next);
}

}  // namespace
}  // namespace grammar

namespace {

// Whether it stands there other than at the end of a longer name or number.
bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    if (at == 0 || !is_identifier(std::string{'_', text[at - 1]})) return true;
  }
  return false;
}

}  // namespace

Expression parse_formula(std::string_view text, const NameResolver& resolve) {
  if (text.size() > kMaxFormulaBytes)
    throw InputError(fmt::format("the formula is over the limit of {} bytes; shorten it", kMaxFormulaBytes));
  ExpressionBuilder builder(text, resolve);
  grammar::parse(text, builder);
  return builder.take();
}

Expression parse_formula(const Model& model) {
  const Names names(model);
  try {
    return parse_formula(model.formula, [&](std::string_view name) { return names.resolve(name); });
  } catch (const InputError& error) {
    for (int id = model.first_id; id < std::ssize(model.feature_names); ++id) {
      const std::string& heading = model.feature_names[id];
      const std::string variable = variable_of(id, model.feature_names);
      if (heading.empty() || heading == variable || !has_word(model.formula, heading)) continue;
      throw InputError(fmt::format("write the column {} as {}; {}", quote(heading), variable, error.what()));
    }
    throw;
  }
}

}  // namespace Atoll::rank
