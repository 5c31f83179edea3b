#include "io/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kUnicodeMinus = "\xE2\x88\x92";  // as web pages print coordinates
constexpr std::size_t kMaxNumberBytes = 400;                // enough for any double in full
constexpr std::size_t kDigitGroupSize = 4;                  // a mark and three digits
// Other separators of thousands: the no-break space, its narrow form, and the Swiss apostrophes.
constexpr std::string_view kDigitGaps[] = {"\u00A0", "\u202F", "'", "\u2019"};

bool is_mark(char letter) { return letter == '.' || letter == ','; }
char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

// Whether the digits are in threes, as in "-12,345,678", with this mark between them.
bool is_grouped(std::string_view cell, char mark) {
  if (cell.starts_with(kUnicodeMinus)) cell.remove_prefix(kUnicodeMinus.size());
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.size() <= kDigitGroupSize || cell.size() % kDigitGroupSize == 0 || cell[0] == '0') return false;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    const bool is_digit = cell[at] >= '0' && cell[at] <= '9';
    if ((cell.size() - at) % kDigitGroupSize == 0 ? cell[at] != mark : !is_digit) return false;
  }
  return true;
}

// What a cell shows by itself.
struct Marks {
  std::ptrdiff_t count = 0;
  char decimal = '.';
  bool ambiguous = false;  // its one mark could as well separate thousands
};

Marks marks_of(std::string_view cell) {
  const std::ptrdiff_t count = std::ranges::count_if(cell, is_mark);
  if (count == 0) return {};
  const char last = *std::find_if(cell.rbegin(), cell.rend(), is_mark);
  const bool grouped = is_grouped(cell, last);
  return {count, grouped && count > 1 ? other_mark(last) : last, grouped && count == 1};
}

}  // namespace

std::optional<double> parse_number(std::string_view cell, char decimal_mark) {
  if (const std::optional<double> value = decimal_mark == '.' ? parse_real(cell) : std::nullopt) return value;
  if (cell.size() > kMaxNumberBytes) return std::nullopt;
  std::string plain(cell);
  if (plain.starts_with(kUnicodeMinus)) plain.replace(0, kUnicodeMinus.size(), 1, '-');
  if (plain.starts_with(',') || plain.ends_with(',')) return std::nullopt;  // a separator, not a mark
  const char thousands_mark = other_mark(decimal_mark);
  for (const std::string_view gap : kDigitGaps) {
    for (std::size_t at = 0; (at = plain.find(gap, at)) != std::string::npos;)
      plain.replace(at, gap.size(), 1, thousands_mark);
  }
  if (const std::size_t last = plain.rfind(thousands_mark); last != std::string::npos) {
    const std::string_view integer_part = std::string_view(plain).substr(0, plain.find(decimal_mark));
    if (last >= integer_part.size() || !is_grouped(integer_part, thousands_mark)) return std::nullopt;
    std::erase(plain, thousands_mark);
  }
  std::ranges::replace(plain, ',', '.');
  return parse_real(plain);
}

std::optional<double> parse_number(std::string_view cell) {
  return parse_number(cell, marks_of(cell).decimal);
}

std::optional<CellPoint> parse_point(std::string_view cell) {
  CellPoint point;
  const bool is_bracketed = cell.ends_with(')') || cell.ends_with(']');
  if (is_bracketed) {
    const std::size_t opening = cell.find_first_of("([");
    if (opening == std::string_view::npos) return std::nullopt;
    const std::string tag = to_upper(trim(cell.substr(0, opening)));  // perhaps after "SRID=4326;"
    // R prints a geometry as c(x, y).
    point.is_wkt =
        tag.ends_with("POINT") || tag.ends_with("POINT Z") || tag.ends_with("POINTZ") || tag == "C";
    if (!point.is_wkt && !tag.empty()) return std::nullopt;
    if (constexpr std::string_view kSrid = "SRID="; tag.starts_with(kSrid))
      point.system =
          static_cast<int>(parse_integer(split(tag, ';').front().substr(kSrid.size())).value_or(0));
    cell = trim(cell.substr(opening + 1, cell.size() - opening - 2));
    if (point.is_wkt && cell.starts_with('(') && cell.ends_with(')'))  // a MULTIPOINT of one
      cell = trim(cell.substr(1, cell.size() - 2));
  } else if (cell.find('.') == std::string_view::npos || is_number(cell)) {
    return std::nullopt;  // "8, 12" is as likely a list or a range
  }
  for (const std::string_view part : split(cell, cell.find(',') != std::string_view::npos ? ',' : ' ')) {
    const std::optional<double> value = parse_number(trim(part), '.');
    if (!value) return std::nullopt;
    point.coordinates.push_back(*value);
  }
  const std::size_t size = point.coordinates.size();
  return size == 2 || (size == 3 && point.is_wkt) ? std::optional(point) : std::nullopt;
}

bool is_missing(std::string_view cell) {
  constexpr std::array kSpellings{"", "NULL", "NA", "N/A", "#N/A", "<NA>", "NONE", "?", "\\N"};
  constexpr std::size_t kLongestSpelling = 4;
  return cell.size() <= kLongestSpelling && std::ranges::count(kSpellings, to_upper(cell)) > 0;
}

void NumberFormat::observe(std::string_view cell, std::size_t group) {
  const Marks marks = marks_of(cell);
  const std::optional<double> value = marks.ambiguous ? std::nullopt : parse_number(cell, marks.decimal);
  if (!value) return;
  if (marks.count == 0) {
    if (group >= integers_.size()) integers_.resize(group + 1);
    (std::abs(*value) < 1000 ? integers_[group].below_thousand : integers_[group].from_thousand) |=
        *value != 0;
    return;
  }
  (marks.decimal == '.' ? point_ : comma_).decimals = true;
  if (marks.count > 1) (marks.decimal == '.' ? comma_ : point_).thousands = true;
}

void NumberFormat::merge(const NumberFormat& other) {
  for (const auto uses : {&NumberFormat::point_, &NumberFormat::comma_}) {
    (this->*uses).decimals |= (other.*uses).decimals;
    (this->*uses).thousands |= (other.*uses).thousands;
  }
  integers_.resize(std::max(integers_.size(), other.integers_.size()));
  for (std::size_t group = 0; group < other.integers_.size(); ++group) {
    integers_[group].below_thousand |= other.integers_[group].below_thousand;
    integers_[group].from_thousand |= other.integers_[group].from_thousand;
  }
}

NumberFormat::Decision NumberFormat::decide(std::string_view cell, std::size_t group) const {
  if (given_mark_ != 0) return {given_mark_, Certainty::kCertain};
  const Marks marks = marks_of(cell);
  const char mark = marks.decimal;
  if (!marks.ambiguous) return {mark, Certainty::kCertain};

  const Uses& own = mark == '.' ? point_ : comma_;
  const Uses& other = mark == '.' ? comma_ : point_;
  if (own.decimals) return {mark, own.thousands ? Certainty::kAmbiguous : Certainty::kCertain};
  // Whoever separates cells by commas and writes decimal points has no decimal commas.
  if (own.thousands || (other.decimals && mark == separator_)) return {other_mark(mark), Certainty::kCertain};
  return {mark, other.decimals ? Certainty::kAmbiguous : certainty_without_proof(mark, group)};
}

// Without integers beside them, the numbers are all read at one scale, so a mistake changes only their unit.
NumberFormat::Certainty NumberFormat::certainty_without_proof(char mark, std::size_t group) const {
  const Integers integers = group < integers_.size() ? integers_[group] : Integers{};
  if (integers.from_thousand) return Certainty::kCertain;
  if (mark == separator_) return Certainty::kAmbiguous;
  // Spreadsheets that mark thousands with a point separate cells by semicolons or tabs.
  const bool may_mark_thousands = mark == ',' || separator_ == ';' || separator_ == '\t';
  if (integers.below_thousand) return may_mark_thousands ? Certainty::kAmbiguous : Certainty::kLikely;
  return mark == ',' || separator_ == ';' ? Certainty::kLikely : Certainty::kCertain;
}

bool NumberFormat::points_are_decimal() const {
  if (given_mark_ != 0) return given_mark_ == '.';
  return !comma_.decimals && (point_.decimals || (separator_ != ';' && separator_ != '\t'));
}

std::string NumberFormat::describe_ambiguity(std::string_view cell) {
  return fmt::format("the {} in {} may mark decimals or thousands",
                     marks_of(cell).decimal == ',' ? "comma" : "point", quote(cell));
}

}  // namespace Atoll
