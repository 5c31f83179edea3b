#include "geo/io/tsplib_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "cluster/threads.hpp"
#include "io/pieces.hpp"
#include "support/errors.hpp"

namespace Atoll::geo {
namespace {

constexpr std::array kKeys{"NAME",
                           "TYPE",
                           "COMMENT",
                           "DIMENSION",
                           "EDGE_WEIGHT_TYPE",
                           "EDGE_WEIGHT_FORMAT",
                           "NODE_COORD_TYPE",
                           "DISPLAY_DATA_TYPE"};

// Splits a line into its leading name, in capitals, and what follows. Lines of numbers have no name.
std::string take_name(std::string_view& line) {
  line = trim(line);
  const auto in_name = [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == '_'; };
  const std::size_t length = std::ranges::find_if_not(line, in_name) - line.begin();
  if (length == 0) return {};
  std::string name = to_upper(line.substr(0, length));
  line.remove_prefix(length);
  return name;
}

bool take_colon(std::string_view& line) {
  const bool found = trim(line).starts_with(':');
  if (found) line.remove_prefix(line.find(':') + 1);
  return found;
}

// Every letter has this bit, and no digit, sign or space has.
bool may_have_letters(std::string_view text) { return (bits_in_any_byte(text) & 0x40) != 0; }

bool is_key(const std::string& name) { return std::ranges::count(kKeys, name) > 0; }

}  // namespace

std::string_view Tokeniser::word(std::string_view what) {
  const char* const before = rest_.text.data();
  const std::string_view found = take_word(rest_.text);
  if (found.empty()) fail(fmt::format("{} is missing; is the file cut short?", what));
  rest_.line += std::count(before, found.data(), '\n');
  return found;
}

double Tokeniser::real(std::string_view what) {
  const std::string_view found = word(what);
  if (const auto number = parse_real(found)) return *number;
  fail(fmt::format("{} must be a finite number, not {}", what, quote(found)));
}

std::int64_t Tokeniser::integer(std::string_view what) {
  const std::string_view found = word(what);
  if (const auto number = parse_integer(found)) return *number;
  fail(fmt::format("{} must be a whole number, not {}", what, quote(found)));
}

int Tokeniser::place(int size, int first) {
  const std::int64_t number = integer("a place's number");
  if (number < first || number >= first + size)
    fail(fmt::format("there is no place {}; they run from {} to {}", number, first, first + size - 1));
  return static_cast<int>(number - first);
}

bool Tokeniser::list_ends() {
  std::string_view ahead = rest_.text;
  const std::string_view next = take_word(ahead);
  if (next == "-1") word("-1");
  return next.empty() || next == "-1";
}

void Tokeniser::fail(const std::string& message) const { throw InputError(file_, rest_.line, message); }

bool looks_like_tsplib(std::string_view text) {
  Lines lines(text);
  while (std::optional<std::string_view> line = lines.next()) {
    if (trim(*line).empty() || trim(*line).starts_with('#')) continue;
    const std::string name = take_name(*line);
    return name.ends_with("_SECTION") || (is_key(name) && take_colon(*line));
  }
  return false;
}

TsplibDocument::TsplibDocument(std::string_view text, const std::filesystem::path& file, int threads)
    : file_(file) {
  // A section may have millions of lines, and a piece without letters only continues it.
  const std::vector<std::string_view> pieces = split_at_lines(text);
  std::vector<std::optional<std::int64_t>> lines_of_numbers(pieces.size());
  parallel_for(threads, std::ssize(pieces), [&](std::int64_t index, int /*thread*/) {
    if (!may_have_letters(pieces[index])) lines_of_numbers[index] = std::ranges::count(pieces[index], '\n');
  });
  Section* section = nullptr;
  std::int64_t number = 0;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const std::string_view piece = pieces[index];
    if (const std::optional<std::int64_t> lines = lines_of_numbers[index]; lines && section != nullptr) {
      section->text = {section->text.data(), piece.data() + piece.size()};
      number += *lines;
      continue;
    }
    for (Lines lines(piece); const std::optional<std::string_view> line = lines.next();) {
      if (!add_line(*line, ++number, section)) return;
    }
  }
}

bool TsplibDocument::add_line(std::string_view line, std::int64_t number, Section*& section) {
  std::string_view rest = line;
  const std::string name = take_name(rest);
  if (name == "EOF") return false;
  const bool opens_section = name.ends_with("_SECTION");
  if (!name.empty() && (take_colon(rest) || opens_section || is_key(name))) {
    const auto [entry, is_new] = sections_.emplace(name, Section{rest, number});
    if (!is_new && name != "COMMENT") {
      throw InputError(file_, number,
                       fmt::format("{} was already given on line {}; remove one", name, entry->second.line));
    }
    section = opens_section ? &entry->second : nullptr;
  } else if (section != nullptr) {
    section->text = {section->text.data(), line.data() + line.size()};
  } else if (!trim(line).empty() && !trim(line).starts_with('#')) {
    throw InputError(
        file_, number,
        fmt::format("{} is neither KEY: value nor inside a section such as NODE_COORD_SECTION", quote(line)));
  }
  return true;
}

Tokeniser TsplibDocument::words(const std::string& key) const {
  if (!has(key)) throw InputError(file_, key + " is missing; add it");
  return {file_, sections_.at(key)};
}

std::string TsplibDocument::keyword(const std::string& key) const {
  std::string_view value = text(key);
  return to_upper(take_word(value));
}

}  // namespace Atoll::geo
