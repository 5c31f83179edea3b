// A program's arguments, in which {NAME} stands for a parameter's value, and the numbers that it prints.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "custom/search/space.hpp"

namespace Atoll::custom {

class Command {
 public:
  // Throws OptionError for a name that is no parameter, and for a parameter that is left out. The space must
  // outlive the command.
  Command(const std::vector<std::string>& words, const Space& space);

  // One for each word, whatever the values hold.
  std::vector<std::string> arguments_for(const Point& point) const;

 private:
  struct Piece {
    std::string text;
    std::optional<std::size_t> parameter = {};  // whose value follows the text
  };

  std::vector<Piece> parse(std::string_view word) const;

  const Space& space_;
  std::vector<std::vector<Piece>> words_;
};

// The last line that is not blank.
std::string_view last_line(std::string_view output);

// Nothing unless the line is numbers alone, between blanks or commas. They may be infinite or NaN.
std::optional<std::vector<double>> parse_values(std::string_view line);

}  // namespace Atoll::custom
