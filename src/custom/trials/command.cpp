#include "custom/trials/command.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::custom {
namespace {

// Other text in braces, such as a script's block, is passed as it is.
bool looks_like_name(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(text,
                             [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

std::optional<double> parse_value(std::string word) {
  if (word.starts_with('+')) word.erase(0, 1);
  // Fortran writes a D for the E, and leaves it out of an exponent of three digits.
  std::ranges::replace_if(
      word, [](char letter) { return letter == 'D' || letter == 'd'; }, 'E');
  constexpr std::size_t kLongExponent = 4;
  if (const std::size_t sign = word.find_last_of("+-");
      sign != std::string::npos && word.find('.') < sign && sign + kLongExponent == word.size() &&
      std::isdigit(static_cast<unsigned char>(word[sign - 1])) != 0)
    word.insert(sign, "E");
  double value = 0;
  const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

Command::Command(const std::vector<std::string>& words, const Space& space) : space_(space) {
  std::vector<bool> is_used(space.parameters().size());
  for (const std::string& word : words) {
    for (const Piece& piece : words_.emplace_back(parse(word))) {
      if (piece.parameter) is_used[*piece.parameter] = true;
    }
  }
  if (const auto unused = std::find(is_used.begin(), is_used.end(), false); unused != is_used.end()) {
    const std::string& name = space.parameters()[unused - is_used.begin()].name;
    throw OptionError("custom.command", fmt::format("the program is never told {}; add {} to an argument",
                                                    quote(name), quote('{' + name + '}')));
  }
}

std::vector<Command::Piece> Command::parse(std::string_view word) const {
  const std::vector<Parameter>& parameters = space_.parameters();
  std::vector<Piece> pieces(1);
  for (std::size_t close = word.find('}'); close != std::string_view::npos; close = word.find('}')) {
    const std::size_t open = word.rfind('{', close);
    const std::string_view before = word.substr(0, open == std::string_view::npos ? close + 1 : open);
    const std::string_view braced = word.substr(before.size(), close + 1 - before.size());
    const std::string_view name = braced.empty() ? braced : braced.substr(1, braced.size() - 2);
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    word.remove_prefix(close + 1);
    pieces.back().text += before;
    if (before.ends_with('$') || (parameter == parameters.end() && !looks_like_name(name))) {
      pieces.back().text += braced;
    } else if (before.ends_with('{') && word.starts_with('}')) {
      pieces.back().text += name;
    } else if (parameter != parameters.end()) {
      pieces.back().parameter = parameter - parameters.begin();
      pieces.emplace_back();
    } else {
      throw OptionError("custom.command",
                        fmt::format("{} is no parameter; correct it, or write {} to pass it as it is",
                                    quote(braced), quote('{' + std::string(braced) + '}')));
    }
  }
  pieces.back().text += word;
  return pieces;
}

std::vector<std::string> Command::arguments_for(const Point& point) const {
  std::vector<std::string> arguments;
  for (const std::vector<Piece>& word : words_) {
    std::string& argument = arguments.emplace_back();
    for (const Piece& piece : word)
      argument += piece.parameter ? piece.text + space_.text_of(point, *piece.parameter) : piece.text;
  }
  return arguments;
}

// A progress bar ends its lines with a carriage return.
std::string_view last_line(std::string_view output) {
  output = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
  return trim(output.substr(output.find_last_of("\r\n") + 1));
}

std::optional<std::vector<double>> parse_values(std::string_view line) {
  const bool is_bracketed =
      (line.starts_with('[') && line.ends_with(']')) || (line.starts_with('(') && line.ends_with(')'));
  std::vector<double> values;
  for (std::string_view field : split(is_bracketed ? line.substr(1, line.size() - 2) : line, ',')) {
    do {
      const std::optional<double> value = parse_value(std::string(take_word(field)));
      if (!value) return std::nullopt;
      values.push_back(*value);
    } while (!trim(field).empty());
  }
  return values;
}

}  // namespace Atoll::custom
