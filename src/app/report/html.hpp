// The parts of a page. Parameters named `html` are markup; all others are text, and are escaped here.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace Atoll::html {

std::string escape(std::string_view text);

// Whole numbers in full with grouped digits, and others to `digits` significant ones.
std::string number(double value, int digits = 6);

std::string paragraph(std::string_view text);
std::string code(std::string_view text);
std::string folded(std::string_view title, std::string_view html, bool is_open = false);

// The first row is the header.
std::string table(const std::vector<std::vector<std::string>>& rows);

// Headline figures, as pairs of label and value.
using Figures = std::vector<std::pair<std::string, std::string>>;
std::string figures(const Figures& items);

enum class Width { kHalf, kFull, kTall };
std::string card(std::string_view title, std::string_view html, Width width = Width::kHalf);

// The heading over the cards that follow.
std::string part(std::string_view title, std::string_view subtitle);

// The subtitle may be empty.
std::string page(std::string_view title, std::string_view subtitle, std::string_view html);

}  // namespace Atoll::html
