#include "report/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace Atoll::html {
namespace {

// The policy keeps the page offline, whatever a name in it might say.
constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f3f5f7; --card: #fff; --ink: #17232e; --soft: #5b6b79; --rule: #dfe5ea;
  --c0: #0b7f94; --c1: #d9722b; --c2: #6b5bd2; --c3: #3d9a50; --c4: #c64a85; --c5: #8a7a22; }
@media (prefers-color-scheme: dark) {
  :root { --page: #10171d; --card: #18222b; --ink: #e4ebf0; --soft: #94a5b3; --rule: #2b3945;
    --c0: #43bfd4; --c1: #f0995b; --c2: #a397f0; --c3: #6ecb80; --c4: #ea82b3; --c5: #cdbb55; }
}
body { margin: 0 auto; padding: 24px; max-width: 1200px; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 24px; overflow-wrap: anywhere; }
h2 { margin: 0 0 8px; font-size: 15px; }
p { margin: 6px 0; color: var(--soft); font-size: 13px; }
main { display: grid; grid-template-columns: 1fr 1fr; gap: 14px; margin-top: 14px; }
@media (max-width: 760px) { main { grid-template-columns: 1fr; } }
section, dl div { min-width: 0; padding: 12px 16px; background: var(--card); border: 1px solid var(--rule);
  border-radius: 8px; }
.full, dl { grid-column: 1 / -1; }
.tall { grid-row: span 2; }
dl { display: flex; flex-wrap: wrap; gap: 14px; margin: 0; }
dl div { flex: 1 1 auto; }
dt { color: var(--soft); font-size: 13px; }
dd { margin: 0; font-size: 21px; font-weight: 600; }
pre, .rows { max-height: 440px; margin: 6px 0; overflow: auto; }
pre { padding: 8px 10px; background: var(--page); border-radius: 6px; font-size: 13px; white-space: pre-wrap; }
summary { color: var(--soft); font-size: 13px; cursor: pointer; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 8px; border-bottom: 1px solid var(--rule); text-align: right; }
th:first-child, td:first-child { text-align: left; }
svg { display: block; width: 100%; }
text { fill: var(--soft); font-size: 12px; }
path { fill: none; stroke: currentColor; stroke-width: 1.75; stroke-linecap: round; stroke-linejoin: round; }
rect { fill: currentColor; }
line { stroke: var(--rule); }
.panels { display: grid; grid-template-columns: repeat(auto-fill, minmax(250px, 1fr)); gap: 12px; }
.legend span { margin-right: 14px; }
.map { cursor: grab; touch-action: none; }
.map path { vector-effect: non-scaling-stroke; stroke-width: inherit; }
.map text { font-size: calc(var(--zoom, 1) * 1em); }
</style>
)";

}  // namespace

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : to_utf8(std::string(text))) {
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

std::string folded(std::string_view title, std::string_view html) {
  return fmt::format("<details><summary>{}</summary>\n{}</details>\n", escape(title), html);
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

std::string figures(const std::vector<std::pair<std::string, std::string>>& items) {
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

std::string page(std::string_view title, std::string_view subtitle, std::string_view html) {
  return fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n{2}<main>\n{3}</main>\n</html>\n", kHead,
                     escape(title), paragraph(subtitle), html);
}

}  // namespace Atoll::html
