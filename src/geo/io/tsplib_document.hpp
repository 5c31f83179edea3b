// The syntax that TSPLIB's problems and tours share: KEY: value lines, and sections of numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace Atoll::geo {

// A key's value or a section's body, and the line on which it begins.
struct Section {
  std::string_view text;
  std::int64_t line = 0;
};

// Reads a section word by word. Faults are InputErrors that name the line reached.
class Tokeniser {
 public:
  Tokeniser(const std::filesystem::path& file, const Section& section) : file_(file), rest_(section) {}

  std::int64_t line() const { return rest_.line; }
  std::string_view rest() const { return rest_.text; }
  // Passes over text that holds so many line ends.
  void skip(std::size_t bytes, std::int64_t lines) { rest_ = {rest_.text.substr(bytes), rest_.line + lines}; }

  std::string_view word(std::string_view what);
  double real(std::string_view what);
  std::int64_t integer(std::string_view what);
  // Reads the number of a place that is counted from `first`, and returns it counted from 0.
  int place(int size, int first);
  // Consumes the -1 that ends a list, if it is next. The section's end serves as well.
  bool list_ends();

  [[noreturn]] void fail(const std::string& message) const;

 private:
  const std::filesystem::path& file_;
  Section rest_;
};

// Whether a text opens with one of TSPLIB's keys.
bool looks_like_tsplib(std::string_view text);

// The text and the path must outlive the document.
class TsplibDocument {
 public:
  TsplibDocument(std::string_view text, const std::filesystem::path& file, int threads);

  bool has(const std::string& key) const { return sections_.contains(key); }
  // Throws InputError if the key is missing.
  Tokeniser words(const std::string& key) const;
  // The first word of a key's value in capitals, or "" if there is none.
  std::string keyword(const std::string& key) const;
  std::string_view text(const std::string& key) const { return has(key) ? trim(sections_.at(key).text) : ""; }

 private:
  // Returns false at EOF. `section` is the one that lines of data belong to, if any.
  bool add_line(std::string_view line, std::int64_t number, Section*& section);

  const std::filesystem::path& file_;
  std::map<std::string, Section> sections_;
};

}  // namespace Atoll::geo
