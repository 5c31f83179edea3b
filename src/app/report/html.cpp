#include "app/report/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/report/assets.hpp"
#include "io/json.hpp"

namespace Atoll::html {
namespace {

// The policy keeps the page offline, whatever a name in it might say.
constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";

}  // namespace

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : replace_invalid_utf8(text)) {
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

std::string number(double value, int digits) {
  const double size = std::abs(value);
  if (!(size < 1e15)) return fmt::format("{:.{}g}", value, digits);
  const bool whole = size == std::round(size) || size >= std::pow(10, digits - 1);
  std::string text = whole ? fmt::format("{:.0f}", size) : fmt::format("{:.{}g}", size, digits);
  const auto units = static_cast<int>(std::min(text.find_first_of(".e"), text.size()));
  for (int at = units - 3; at > 0; at -= 3) text.insert(at, ",");
  return value < 0 ? "-" + text : text;
}

std::string paragraph(std::string_view text) { return "<p>" + escape(text) + "</p>\n"; }

std::string code(std::string_view text) { return "<pre>" + escape(text) + "</pre>\n"; }

std::string folded(std::string_view title, std::string_view html, bool is_open) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", is_open ? " open" : "",
                     escape(title), html);
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<div class=\"rows\"><table>\n";
  for (const std::vector<std::string>& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html += fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td", escape(cell));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string figures(const Figures& items) {
  std::string html = "<dl>\n";
  for (const auto& [label, value] : items) {
    html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", escape(label), escape(value));
  }
  return html + "</dl>\n";
}

std::string card(std::string_view title, std::string_view html, Width width) {
  const char* const style = width == Width::kHalf ? "half" : width == Width::kFull ? "full" : "tall";
  return fmt::format("<section class=\"{}\"><h2>{}</h2>\n{}</section>\n", style, escape(title), html);
}

std::string part(std::string_view title, std::string_view subtitle) {
  return fmt::format("<div class=\"full\"><h2 class=\"part\">{}</h2>\n{}</div>\n", escape(title),
                     paragraph(subtitle));
}

std::string page(std::string_view title, std::string_view subtitle, std::string_view html) {
  return fmt::format(
      "{0}<style>\n{1}</style>\n<title>{2}</title>\n<h1>{2}</h1>\n{3}<main>\n{4}</main>\n</html>\n", kHead,
      assets::kStyleSheet, escape(title), subtitle.empty() ? "" : paragraph(subtitle), html);
}

}  // namespace Atoll::html
