// Numbers as spreadsheets in any country write them.
#pragma once

#include <optional>
#include <string_view>

namespace Atoll::tsp {

inline constexpr char kUnknownMark = 0;

// With the given decimal mark, '.' or ','. The other may separate thousands.
std::optional<double> parse_cell(std::string_view cell, char decimal_mark);

// With either mark, preferring a decimal one: for telling numbers from words.
std::optional<double> parse_cell(std::string_view cell);

// A stop may be called Total, so a row of totals is known by both its label and its numbers.
bool is_total(std::string_view label);
bool adds_up_to(double sum, double total);

}  // namespace Atoll::tsp
