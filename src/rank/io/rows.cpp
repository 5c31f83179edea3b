#include "rank/io/rows.hpp"

#include <fmt/core.h>

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace Atoll::rank {

std::optional<double> parse_boolean(std::string_view text) {
  const std::string word = to_upper(text);
  if (word != "TRUE" && word != "FALSE") return std::nullopt;
  return word == "TRUE" ? 1 : 0;
}

double to_value(std::string_view text, std::optional<double> value, const std::string& what,
                std::string_view other_remedy) {
  if (is_missing(text)) return 0;
  if (value) {
    if (fits_float(*value)) return *value;
    throw BadLine(
        fmt::format("{} is {}, beyond the range of a 32-bit float; scale it down", what, quote(text)));
  }
  throw BadLine(fmt::format("{} is {}, which is not a finite number; write a number, or NULL for none{}",
                            what, quote(text), other_remedy));
}

float to_label(std::string_view text, std::optional<double> label) {
  if (!label) label = parse_boolean(text);
  if (!label) {
    throw BadLine(
        fmt::format("the label is {}, which is not a finite number; give the document's relevance, "
                    "such as 0 to 4",
                    quote(text)));
  }
  if (*label < 0) {
    throw BadLine(
        fmt::format("the label {} is negative; remove unjudged rows, or label them 0", quote(text)));
  }
  if (*label > kHighestLabel) {
    throw BadLine(fmt::format("the label {} is above the limit of {}; check that it is a relevance grade",
                              quote(text), kHighestLabel));
  }
  return std::abs(static_cast<float>(*label));  // -0 is 0
}

}  // namespace Atoll::rank
