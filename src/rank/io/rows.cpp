#include "rank/io/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "support/text.hpp"

namespace Atoll::rank {

bool is_missing(std::string_view text) {
  constexpr std::array kSpellings{"", "NULL", "NA", "N/A", "#N/A", "NONE", "?", "\\N"};
  return text.size() <= 4 && std::ranges::count(kSpellings, to_upper(text)) > 0;
}

float read_value(std::string_view text, const std::string& what, std::string_view other_remedy) {
  if (is_missing(text)) return 0;
  if (const std::optional<double> value = parse_real(text)) {
    if (std::abs(*value) <= std::numeric_limits<float>::max()) return static_cast<float>(*value);
    throw BadLine(
        fmt::format("{} is {}, beyond the range of a 32-bit float; scale it down", what, quote(text)));
  }
  throw BadLine(fmt::format("{} is {}, which is not a finite number; write a number, or NULL for none{}",
                            what, quote(text), other_remedy));
}

float read_label(std::string_view text) {
  const std::optional<double> label = parse_real(text);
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
