// A table with a header, whose cells are read by what their column means. Faults are InputErrors that name
// the line and the column.
#pragma once

#include <functional>
#include <map>

#include "geo/io/table_numbers.hpp"
#include "io/headings.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "vrp/io/clock.hpp"

namespace Atoll::vrp {

// A heading's words.
class Heading {
 public:
  explicit Heading(std::string_view text);

  const std::vector<std::string>& words() const { return words_; }
  bool has(Keywords keywords) const;
  // Whether it has words, and none but these and those that any heading about time may have.
  bool is_only(Keywords keywords) const;

 private:
  std::vector<std::string> words_;
};

// What a load is counted in. Columns of stops and of vehicles belong together if they have the same name.
struct Quantity {
  std::string name;  // "" for a capacity or a collection that does not say
  std::string unit;  // "" if it is not stated
};

// Nothing unless the heading is about a load.
std::optional<Quantity> quantity_of(std::string_view heading);

class Sheet {
 public:
  // The text and the options must outlive it.
  Sheet(std::string_view text, const std::filesystem::path& file, const HeadingCounter& count_headings,
        std::size_t max_rows, const geo::ReadOptions& options);
  Sheet(const Sheet&) = delete;
  Sheet& operator=(const Sheet&) = delete;

  const Table& table() const { return table_; }
  std::span<const Row> rows() const { return table_.body(); }
  std::size_t width() const { return table_.header().width(); }
  std::string_view heading(std::size_t column) const { return table_.header()[column]; }
  static bool is_empty(std::string_view cell);
  // Of those that are not empty: whether one passes the test, and whether one does and none fails.
  bool is_column_of(std::size_t column, const std::function<bool(std::string_view)>& holds) const;
  bool any_cell(std::size_t column, const std::function<bool(std::string_view)>& holds) const;

  // Returns what parse(cell) does, or nothing for an empty cell or no column.
  template <class Parse>
  auto read(const Row& row, std::optional<std::size_t> column, const Parse& parse) const {
    std::optional<decltype(parse(std::string_view()))> value;
    if (!column || is_empty(row[*column])) return value;
    value = with_origin(table_.origin_of(row) + ": column " + quote(heading(*column)),
                        [&] { return parse(row[*column]); });
    return value;
  }

  // From 0. Any unit after it must be the same throughout the column, and in its heading.
  std::optional<double> number(const Row& row, std::optional<std::size_t> column);
  // That the cells read so far, or the heading, have stated.
  std::string unit_of(std::size_t column) const;
  std::optional<double> duration(const Row& row, std::optional<std::size_t> column, double usual_unit);
  std::optional<double> time(const Row& row, std::optional<std::size_t> column);
  std::vector<Day::Window> windows(const Row& row, std::optional<std::size_t> column);
  // From two columns, of which either may be missing or empty.
  std::optional<Day::Window> window(const Row& row, std::optional<std::size_t> opens,
                                    std::optional<std::size_t> closes);
  bool flag(const Row& row, std::optional<std::size_t> column) const;
  // Separated by commas and the like, in capitals.
  std::vector<std::string> tags(const Row& row, std::optional<std::size_t> column) const;

  // Gives a meaning that only one column may have.
  void assign(std::optional<std::size_t>& role, std::size_t column, std::string_view meaning) const;
  [[noreturn]] void fail_heading(std::size_t column, const std::string& fault) const;

 private:
  Table table_;
  geo::TableNumbers numbers_;
  ClockReader clock_;
  std::map<std::size_t, std::string> units_;  // by column
};

// An id or a name, as it is compared.
std::string key_of(std::string_view cell);

// Nothing unless it is yes, no, or a word like them.
std::optional<bool> parse_flag(std::string_view cell);

inline bool is_flag(std::string_view cell) { return parse_flag(cell).has_value(); }

// Whether a cell is a number, perhaps with a unit.
bool is_amount(std::string_view cell);

}  // namespace Atoll::vrp
