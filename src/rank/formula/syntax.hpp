// How operations are spelt.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "kernels/rank/operations.hpp"

namespace Atoll::rank {

// Of Lucene's operators, from the loosest.
enum class Precedence { kConditional, kOr, kAnd, kEquality, kComparison, kSum, kProduct, kUnary, kFunction };

struct Spelling {
  Operation operation;
  Precedence precedence;
  std::string_view lucene;
  std::string_view solr;  // a function query
};

inline constexpr auto kSpellings = std::to_array<Spelling>({
    {Operation::kSelect, Precedence::kConditional, "?", "if"},
    {Operation::kOr, Precedence::kOr, "||", "or"},
    {Operation::kAnd, Precedence::kAnd, "&&", "and"},
    {Operation::kEqual, Precedence::kEquality, "==", "eq"},
    {Operation::kNotEqual, Precedence::kEquality, "!=", ""},
    {Operation::kLess, Precedence::kComparison, "<", "lt"},
    {Operation::kLessOrEqual, Precedence::kComparison, "<=", "lte"},
    {Operation::kGreater, Precedence::kComparison, ">", "gt"},
    {Operation::kGreaterOrEqual, Precedence::kComparison, ">=", "gte"},
    {Operation::kAdd, Precedence::kSum, "+", "sum"},
    {Operation::kSubtract, Precedence::kSum, "-", "sub"},
    {Operation::kMultiply, Precedence::kProduct, "*", "product"},
    {Operation::kDivide, Precedence::kProduct, "/", "div"},
    {Operation::kIdentity, Precedence::kUnary, "+", "sum"},
    {Operation::kNegate, Precedence::kUnary, "-", ""},
    {Operation::kNot, Precedence::kUnary, "!", "not"},
    {Operation::kAbs, Precedence::kFunction, "abs", "abs"},
    {Operation::kExp, Precedence::kFunction, "exp", "exp"},
    {Operation::kLn, Precedence::kFunction, "ln", "ln"},
    {Operation::kLog10, Precedence::kFunction, "log10", "log"},
    {Operation::kMax, Precedence::kFunction, "max", "max"},
    {Operation::kMin, Precedence::kFunction, "min", "min"},
    {Operation::kPow, Precedence::kFunction, "pow", "pow"},
    {Operation::kSqrt, Precedence::kFunction, "sqrt", "sqrt"},
});

inline const Spelling& spelling_of(Operation operation) {
  return *std::ranges::find(kSpellings, operation, &Spelling::operation);
}

}  // namespace Atoll::rank
