#include "vrp/io/reader.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/input_file.hpp"
#include "vrp/io/formats.hpp"

namespace Atoll::vrp {
namespace {

constexpr double kLargestNumber = 1e14;

// Its first or second line is the word VEHICLE.
bool is_solomon(Cursor cursor) {
  if (to_upper(cursor.line()) != "VEHICLE") cursor.advance();
  return to_upper(cursor.line()) == "VEHICLE";
}

}  // namespace

void Cursor::advance() {
  line_ = {};
  for (std::optional<std::string_view> next; line_.empty() && (next = lines_.next());)
    line_ = trim(next.value_or(""));
}

double Cursor::number(std::string_view word) const {
  const std::optional<double> value = parse_real(word);
  if (!value || std::abs(*value) > kLargestNumber)
    fail(fmt::format("{} is no number up to {:g}; write one, with a decimal point if any", quote(word),
                     kLargestNumber));
  return *value;
}

double Cursor::amount(std::string_view word, std::string_view what) const {
  const double value = number(word);
  if (value < 0) fail(fmt::format("{} is {}; give a number from 0", what, value));
  return value;
}

int Cursor::count(std::string_view word, std::string_view what, int least, int most) const {
  const double value = number(word);
  if (value < least || value > most || value != std::trunc(value))
    fail(fmt::format("{} is {}; give a whole number from {} to {}", what, value, least, most));
  return static_cast<int>(value);
}

std::vector<std::string_view> Cursor::words(std::string_view layout) const {
  std::vector<std::string_view> found;
  const std::size_t wanted = split(layout, ' ').size();
  for (std::string_view rest = line_; found.size() <= wanted && !trim(rest).empty();)
    found.push_back(take_word(rest));
  if (found.size() != wanted) fail(fmt::format("this line is {}; write `{}`", quote(line_), layout));
  return found;
}

void Cursor::read_window(std::string_view opens, std::string_view closes, Stop& stop) const {
  stop.opens = number(opens);
  stop.closes = number(closes);
  if (stop.closes < stop.opens) fail("this window closes before it opens; give the earlier time first");
}

Instance parse_instance(std::string_view text, const std::filesystem::path& file) {
  Cursor cursor(text, file);
  if (cursor.line().empty()) throw InputError(file, "the file is empty; give VRPLIB or Solomon's text");
  Instance instance = is_solomon(cursor) ? parse_solomon(cursor) : parse_vrplib(cursor, text.size());
  if (instance.capacity == 0) throw InputError(file, "the capacity is 0; give what a vehicle carries");
  if (instance.stops[kDepot].demand > 0)
    throw InputError(file, "the first place is the depot, but has a demand; put the depot first");
  instance.stops[kDepot].service = 0;
  if (instance.places.name.empty()) instance.places.name = file.stem().string();
  return instance;
}

Instance read_instance(const std::filesystem::path& file, const Encoding& encoding) {
  return parse_instance(read_text(file, encoding), file);
}

}  // namespace Atoll::vrp
