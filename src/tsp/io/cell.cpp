#include "tsp/io/cell.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>

#include "support/text.hpp"

namespace Atoll::tsp {

std::optional<double> parse_cell(std::string_view cell, char decimal_mark) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";  // as web pages print coordinates
  const char other = decimal_mark == '.' ? ',' : '.';
  if (decimal_mark == '.' && cell.find_first_of(",\xE2") == std::string_view::npos) return parse_real(cell);

  std::string plain =
      cell.starts_with(kMinusSign) ? "-" + std::string(cell.substr(kMinusSign.size())) : std::string(cell);
  if (plain.starts_with(',') || plain.ends_with(',')) return std::nullopt;  // a separator, not a mark
  if (const std::size_t last = plain.rfind(other); last != std::string::npos) {
    const std::size_t point = plain.find(decimal_mark);
    if (last > point || !is_grouped(std::string_view(plain).substr(0, point), other)) return std::nullopt;
    std::erase(plain, other);
  }
  std::ranges::replace(plain, ',', '.');
  return parse_real(plain);
}

std::optional<double> parse_cell(std::string_view cell) {
  const std::size_t last_mark = cell.find_last_of(".,");
  const char likelier = last_mark == std::string_view::npos ? '.' : cell[last_mark];
  const std::optional<double> value = parse_cell(cell, likelier);
  return value || last_mark == std::string_view::npos ? value : parse_cell(cell, likelier == '.' ? ',' : '.');
}

bool is_total(std::string_view label) {
  const std::string word = to_upper(label);
  return word.find("TOTAL") != std::string::npos ||
         (word.starts_with("SUM") && std::isalpha(static_cast<unsigned char>(word[3])) == 0);
}

bool adds_up_to(double sum, double total) { return std::abs(total - sum) <= 1e-3 * std::abs(sum); }

}  // namespace Atoll::tsp
