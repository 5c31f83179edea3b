#include "vrp/io/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geo/io/tsplib_document.hpp"
#include "io/input_file.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/formats.hpp"
#include "vrp/io/named_parts.hpp"

namespace Atoll::vrp {
namespace {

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
  const std::size_t wanted = layout.empty() ? line_.size() : split(layout, ' ').size();
  for (std::string_view rest = line_; found.size() <= wanted && !trim(rest).empty();)
    found.push_back(take_word(rest));
  if (!layout.empty() && found.size() != wanted)
    fail(fmt::format("this line is {}; write `{}`", quote(line_), layout));
  return found;
}

void Cursor::read_rows(std::string_view thing, int things, std::string_view layout,
                       const std::function<void(int, const Words&)>& read) {
  std::vector<char> is_listed(things);
  const std::string what = fmt::format("the {}'s number", thing);
  int rows = 0;
  for (advance(); is_at_numbers(); advance(), ++rows) {
    const Words row = words(layout);
    const int index = count(row[0], what, 1, things) - 1;
    if (std::exchange(is_listed[index], 1) != 0) fail(fmt::format("{} {} is listed twice", thing, index + 1));
    read(index, row);
  }
  if (rows < things)
    fail(fmt::format("the section ends after {} of the {} {}s; give a row for each", rows, things, thing));
}

void Cursor::read_window(std::string_view opens, std::string_view closes, Stop& stop) const {
  stop.opens = number(opens);
  stop.closes = number(closes);
  if (stop.closes < stop.opens) fail("this window closes before it opens; give the earlier time first");
}

bool looks_like_instance(std::string_view opening) {
  Cursor cursor(opening, {});
  if (is_solomon(cursor)) return true;
  bool has_capacity = false;
  for (; !cursor.line().empty() && !cursor.is_at_numbers(); cursor.advance()) {
    const std::string line = to_upper(cursor.line());
    const std::string_view key = trim(std::string_view(line).substr(0, line.find(':')));
    if (key == line) continue;
    if (key == "TYPE") return line.find("VRP") != std::string::npos;
    has_capacity |= key == "CAPACITY";
  }
  return has_capacity;
}

Instance with_format(Instance instance, std::optional<PointFormat> format) {
  geo::Places& places = instance.places;
  if (format) places.declared = std::max(places.declared, geo::Declared::kPlane);
  if (format.value_or(PointFormat::kPlane) == PointFormat::kPlane) return instance;
  refuse_if(places.norm == geo::Norm::kMatrix, "vrp.format", "this instance has a matrix; remove the key");
  for (geo::Point& point : places.shown) {
    if (format == PointFormat::kLongitudeFirst) std::swap(point.x, point.y);
  }
  std::string name = std::move(places.name);
  places = blaming("vrp.format", [&] { return geo::places_from_latlon(std::move(places.shown)); });
  places.name = std::move(name);
  instance.usual_rounding = LegRounding::kNone;
  return instance;
}

bool is_instance_text(std::string_view text) {
  const Cursor cursor(text, {});
  const std::string_view line = cursor.line();
  const std::string_view key = trim(line.substr(0, line.find(':')));
  const bool has_key =
      key != line && key.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string_view::npos;
  return line.empty() || has_key || geo::looks_like_tsplib(text) || is_instance_line(line) ||
         is_solomon(cursor);
}

VariantInstance parse_variant_instance(std::string_view text, const std::filesystem::path& file) {
  Cursor cursor(text, file);
  if (cursor.line().empty())
    throw InputError(file,
                     "the file is empty; give a table of stops, VROOM's JSON, VRPLIB or Solomon's text");
  if (is_instance_line(cursor.line()))
    cursor.fail("this file has an instance a line; solve it with `atoll batch`");
  VariantInstance read =
      is_solomon(cursor) ? VariantInstance{parse_solomon(cursor)} : parse_vrplib(cursor, text.size());
  geo::Places& places = read.instance.places;
  places.declared = geo::Declared::kAll;
  if (places.name.empty()) places.name = file.stem().string();
  return read;
}

Instance parse_instance(std::string_view text, const std::filesystem::path& file) {
  VariantInstance read = parse_variant_instance(text, file);
  if (read.vary)
    throw InputError(file,
                     "a batch takes only like vehicles from one depot, with loads and windows; solve this "
                     "with `atoll vrp`");
  return std::move(read.instance);
}

Instance read_instance(const std::filesystem::path& file, const Encoding& encoding) {
  return parse_instance(read_text(file, encoding), file);
}

}  // namespace Atoll::vrp
