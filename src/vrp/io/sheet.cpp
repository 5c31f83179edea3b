#include "vrp/io/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "io/spelling.hpp"
#include "vrp/checks.hpp"

namespace Atoll::vrp {
namespace {

const Keywords kFillers{"TIME",    "TIMES", "WINDOW", "TW",      "DELIVERY", "ARRIVAL", "ARRIVE", "NOT",
                        "NO",      "OF",    "IN",     "AT",      "HH",       "MM",      "MIN",    "MINS",
                        "MINUTES", "S",     "SEC",    "SECONDS", "H",        "HOURS"};

struct Unit {
  std::string_view word;
  std::string_view unit;
  std::string_view quantity;
};

constexpr Unit kUnits[] = {
    {"KG", "kg", "weight"},        {"KGS", "kg", "weight"},      {"KILOS", "kg", "weight"},
    {"KILOGRAMS", "kg", "weight"}, {"LB", "lb", "weight"},       {"LBS", "lb", "weight"},
    {"POUNDS", "lb", "weight"},    {"T", "t", "weight"},         {"TONNES", "t", "weight"},
    {"TONS", "t", "weight"},       {"G", "g", "weight"},         {"GRAMS", "g", "weight"},
    {"M3", "m3", "volume"},        {"CBM", "m3", "volume"},      {"L", "l", "volume"},
    {"LITRES", "l", "volume"},     {"LITERS", "l", "volume"},    {"FT3", "ft3", "volume"},
    {"CUFT", "ft3", "volume"},     {"GALLONS", "gal", "volume"},
};

const Keywords kCounted{"PALLETS", "BOXES", "PARCELS", "PACKAGES", "CRATES", "CASES",      "CARTONS", "CAGES",
                        "TOTES",   "BAGS",  "ITEMS",   "PIECES",   "UNITS",  "PASSENGERS", "SEATS"};
const Keywords kUnnamedLoads{"DEMAND", "DEMANDS", "LOAD", "QUANTITY", "QTY", "AMOUNT", "SIZE"};

std::string lower(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

// With cubes as M3 and FT3.
std::vector<std::string> unit_words_of(std::string_view text) {
  const std::string plain = plain_forms(text);
  std::vector<std::string> words = words_of(plain);
  for (std::string& word : words) {
    if (plain.find('3') != std::string::npos && (word == "M" || word == "FT")) word += '3';
  }
  return words;
}

const Unit* find_unit(const std::vector<std::string>& words) {
  const auto* const found = std::ranges::find_first_of(kUnits, words, {}, &Unit::word);
  return found == std::end(kUnits) ? nullptr : found;
}

// The number of a cell such as "12 kg" or "£12", and any unit but a currency.
std::pair<std::string_view, std::string_view> split_unit(std::string_view cell) {
  for (const std::string_view currency : {"$", "£", "€"}) {
    if (cell.starts_with(currency)) cell = trim(cell.substr(currency.size()));
    if (cell.ends_with(currency)) cell = trim(cell.substr(0, cell.size() - currency.size()));
  }
  if (is_number(cell)) return {cell, ""};
  const std::size_t end = std::min(cell.find_first_not_of("0123456789.,+- "), cell.size());
  return {trim(cell.substr(0, end)), cell.substr(end)};
}

}  // namespace

Heading::Heading(std::string_view text) : words_(words_of(plain_forms(text))) {}

bool Heading::has(Keywords keywords) const {
  return std::ranges::find_first_of(words_, keywords) != words_.end();
}

bool Heading::is_only(Keywords keywords) const {
  return has(keywords) && std::ranges::all_of(words_, [&](const std::string& word) {
           return std::ranges::count(keywords, word) + std::ranges::count(kFillers, word) > 0;
         });
}

std::optional<Quantity> quantity_of(std::string_view heading) {
  const std::vector<std::string> words = unit_words_of(heading);
  const Heading parts(heading);
  if (parts.has({"PRICE", "COST", "VALUE", "CHARGE", "FEE", "DUE", "PAID", "ID", "CODE", "CLASS", "DATE",
                 "TIME", "PER", "WINDOW"}))
    return std::nullopt;
  const Unit* const unit = find_unit(words);
  const bool is_load =
      parts.has(kUnnamedLoads) || parts.has({"CAPACITY", "CAP", "PAYLOAD", "PICKUP", "PICKUPS", "COLLECT",
                                             "COLLECTION", "COLLECTIONS", "RETURN", "RETURNS", "DELIVERY"});
  const std::string stated(unit != nullptr ? unit->unit : "");
  if (parts.has({"WEIGHT", "MASS", "WT"}) || (parts.has({"PAYLOAD"}) && unit == nullptr))
    return Quantity{"weight", stated};
  if (parts.has({"VOLUME", "VOL", "CUBE"})) return Quantity{"volume", stated};
  // A lone letter may mean anything.
  if (unit != nullptr && (unit->word.size() > 1 || is_load))
    return Quantity{std::string(unit->quantity), stated};
  if (const auto counted = std::ranges::find_first_of(words, kCounted); counted != words.end())
    return Quantity{lower(*counted), ""};
  if (!is_load) return std::nullopt;
  // As in "demand 2" and "capacity 2".
  if (const std::size_t digit = heading.find_first_of("0123456789"); digit != std::string_view::npos)
    return Quantity{fmt::format("load {}", heading[digit]), ""};
  const auto unnamed = std::ranges::find_first_of(words, kUnnamedLoads);
  return Quantity{unnamed == words.end() ? "" : lower(*unnamed), ""};
}

std::string key_of(std::string_view cell) {
  // Data frames write a column of whole numbers with gaps as reals.
  return normalised(cell.ends_with(".0") && is_number(cell) ? cell.substr(0, cell.size() - 2) : cell);
}

std::optional<bool> parse_flag(std::string_view cell) {
  const std::string word = to_upper(cell);
  if (std::ranges::count(Keywords{"YES", "Y", "TRUE", "X", "✓", "✔", "1", "1.0"}, word) > 0) return true;
  if (std::ranges::count(Keywords{"NO", "N", "FALSE", "0", "0.0"}, word) > 0) return false;
  return std::nullopt;
}

bool is_amount(std::string_view cell) {
  const auto [number, unit] = split_unit(cell);
  return is_number(number) && (unit.empty() || find_unit(unit_words_of(unit)) != nullptr);
}

Sheet::Sheet(std::string_view text, const std::filesystem::path& file, const HeadingCounter& count_headings,
             std::size_t max_rows, const geo::ReadOptions& options)
    : table_(text, file, count_headings), numbers_(table_, options) {
  table_.read_all(max_rows);
  if (rows().empty()) throw InputError(file, "no rows follow the header; give one for each stop or vehicle");
  for (const Row& row : rows()) {
    if (width() > 0 && row.width() > width()) {
      table_.fail(
          row, fmt::format("this row has {} cells and the header {}; quote any cell that holds a separator",
                           row.width(), width()));
    }
    for (const std::string_view cell : row.cells) {
      if (is_amount(cell)) numbers_.observe(split_unit(cell).first);
    }
  }
}

// A lookup that has failed, or a question mark, is a value that nobody knows.
bool Sheet::is_empty(std::string_view cell) {
  return (is_missing(cell) && !cell.starts_with('#') && cell != "?") || cell == "-" ||
         to_upper(cell) == "NAN";
}

bool Sheet::is_column_of(std::size_t column, const std::function<bool(std::string_view)>& holds) const {
  return any_cell(column, holds) && !any_cell(column, std::not_fn(holds));
}

bool Sheet::any_cell(std::size_t column, const std::function<bool(std::string_view)>& holds) const {
  return std::ranges::any_of(rows(),
                             [&](const Row& row) { return !is_empty(row[column]) && holds(row[column]); });
}

std::optional<double> Sheet::number(const Row& row, std::optional<std::size_t> column) {
  const auto digits = read(row, column, [&](std::string_view cell) {
    if (!is_amount(cell)) throw InputError(quote(cell) + " is no number; write one, with nothing after it");
    const auto [number, suffix] = split_unit(cell);
    if (const Unit* const unit = find_unit(unit_words_of(suffix))) {
      const std::string earlier = unit_of(column.value());
      if (!earlier.empty() && earlier != unit->unit)
        throw InputError(
            fmt::format("{} is not in {}, as the column is; use one unit", quote(cell), earlier));
      if (earlier.empty() &&
          any_cell(column.value(), [](std::string_view other) { return parse_number(other) > 0; }))
        throw InputError(quote(cell) + " has a unit, and other cells have none; put the unit in the heading");
      units_[column.value()] = unit->unit;
    }
    return number;
  });
  if (!digits) return std::nullopt;
  const double value = numbers_.number({row.line, {*digits}}, 0);
  return read(row, column, [&](std::string_view cell) {
    if (value < 0 || value > kLargestNumber)
      throw InputError(
          fmt::format("{} is out of range; give a number from 0 to {:g}", quote(cell), kLargestNumber));
    return value;
  });
}

std::string Sheet::unit_of(std::size_t column) const {
  return units_.contains(column) ? units_.at(column) : quantity_of(heading(column)).value_or(Quantity()).unit;
}

std::optional<double> Sheet::duration(const Row& row, std::optional<std::size_t> column, double usual_unit) {
  if (!column) return std::nullopt;
  const double unit = time_unit_of(heading(*column)).value_or(usual_unit);
  if (is_number(row[*column])) return number(row, column).value() * unit;
  return read(row, column, [&](std::string_view cell) { return parse_duration(cell, unit); });
}

std::optional<double> Sheet::time(const Row& row, std::optional<std::size_t> column) {
  return read(row, column, [&](std::string_view cell) {
    return clock_.time(cell, time_unit_of(heading(column.value())));
  });
}

std::vector<Day::Window> Sheet::windows(const Row& row, std::optional<std::size_t> column) {
  return read(row, column, [&](std::string_view cell) { return clock_.windows(cell); })
      .value_or(std::vector<Day::Window>());
}

std::optional<Day::Window> Sheet::window(const Row& row, std::optional<std::size_t> opens,
                                         std::optional<std::size_t> closes) {
  const std::optional<double> from = time(row, opens);
  const std::optional<double> until = time(row, closes);
  if (!from && !until) return std::nullopt;
  return with_origin(table_.origin_of(row),
                     [&] { return window_between(from.value_or(0), until.value_or(kUnlimited)); });
}

bool Sheet::flag(const Row& row, std::optional<std::size_t> column) const {
  const auto parse = [](std::string_view cell) {
    if (const std::optional<bool> value = parse_flag(cell)) return *value;
    throw InputError(quote(cell) + " is neither yes nor no");
  };
  return read(row, column, parse).value_or(false);
}

std::vector<std::string> Sheet::tags(const Row& row, std::optional<std::size_t> column) const {
  std::string cell = read(row, column, [](std::string_view text) { return folded(text); }).value_or("");
  std::ranges::replace_if(
      cell, [](char letter) { return std::string_view(";|+\n").find(letter) != std::string_view::npos; },
      ',');
  std::vector<std::string> found;
  for (const std::string_view piece : split(cell, ',')) {
    if (!trim(piece).empty()) found.push_back(key_of(trim(piece)));
  }
  return found;
}

void Sheet::assign(std::optional<std::size_t>& role, std::size_t column, std::string_view meaning) const {
  if (role)
    fail_heading(column, fmt::format("and {} both seem to give {}; rename or remove one",
                                     quote(heading(*role)), meaning));
  role = column;
}

void Sheet::fail_heading(std::size_t column, const std::string& fault) const {
  table_.fail(table_.header(), fmt::format("column {} {}", quote(heading(column)), fault));
}

}  // namespace Atoll::vrp
