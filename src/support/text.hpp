// Small tools for parsers and their messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace Atoll {

// White space within a line.
inline bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

std::string_view trim(std::string_view text);
std::string to_upper(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// Removes and returns the first word, which is empty when only white space is left.
std::string_view take_word(std::string_view& text);

// The whole text must be the number. Reals must be finite.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

std::string replace_control_characters(std::string text, char replacement);

// The bitwise or of all bytes, which is a fast test of what a long text cannot hold.
unsigned char bits_in_any_byte(std::string_view text);
inline bool is_ascii(std::string_view text) { return (bits_in_any_byte(text) & 0x80) == 0; }

// A user's text in quotes, shortened and stripped of control characters, for an error message.
std::string quote(std::string_view text);

// The candidate that is fewest edits away, if the word could be a slip for it or a short form of it.
std::optional<std::string> close_match(std::string_view word, const std::vector<std::string>& candidates);

// As in "; did you mean 'seed'?", or nothing.
std::string did_you_mean(const std::optional<std::string>& match);

// Hands out a text's lines with their numbers.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  std::optional<std::string_view> next();
  std::int64_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::int64_t number_ = 0;
};

}  // namespace Atoll
