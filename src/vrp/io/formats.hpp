// The two formats of instances, and what their parsers share.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "vrp/io/reader.hpp"

namespace Atoll::vrp {

// The lines of a text that are not blank. Its failures name the current one.
class Cursor {
 public:
  Cursor(std::string_view text, std::filesystem::path file) : lines_(text), file_(std::move(file)) {
    advance();
  }

  // Empty at the end.
  std::string_view line() const { return line_; }
  bool is_at_numbers() const {
    return !line_.empty() && std::string_view("+-.0123456789").find(line_[0]) != std::string_view::npos;
  }
  void advance();

  // A word of the current line, which must be finite and of a size that sums can take.
  double number(std::string_view word) const;
  // The same for one that cannot be negative, and for a whole one.
  double amount(std::string_view word, std::string_view what) const;
  int count(std::string_view word, std::string_view what, int least, int most) const;
  // The current line's, which must be as many as the layout names, unless that is empty.
  using Words = std::vector<std::string_view>;
  Words words(std::string_view layout) const;
  // Reads the lines of numbers that follow: one for each of so many things, which the first word numbers
  // from 1.
  void read_rows(std::string_view thing, int things, std::string_view layout,
                 const std::function<void(int index, const Words&)>& read);

  void read_window(std::string_view opens, std::string_view closes, Stop& stop) const;

  [[noreturn]] void fail(const std::string& fault) const { throw InputError(file_, lines_.number(), fault); }

 private:
  Lines lines_;
  std::filesystem::path file_;
  std::string_view line_;
};

VariantInstance parse_vrplib(Cursor& cursor, std::size_t text_size);
Instance parse_solomon(Cursor& cursor);

}  // namespace Atoll::vrp
