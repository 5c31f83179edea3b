#include "rank/io/table_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "rank/io/rows.hpp"
#include "rank/io/table_header.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr int kMaxTitleLines = 32;
constexpr int kRowsToLookAt = 256;

char separator_of(std::string_view line) {
  bool quoted = false;
  std::string bare;
  for (const char letter : line) {
    quoted ^= letter == '"';
    if (!quoted) bare += letter;
  }
  for (const char separator : {';', '\t', '|'}) {
    if (trim(bare).find(separator) != std::string_view::npos) return separator;
  }
  // Numbers between blanks may have decimal commas; a comma that separates is never that lonely.
  const bool spaced = std::ranges::count(trim(bare), ' ') > std::ranges::count(bare, ',') &&
                      bare.find(", ") == std::string::npos && parse_real(bare.substr(0, bare.find(' ')));
  return bare.find(',') != std::string::npos && !spaced ? ',' : ' ';
}

struct Line {
  std::string_view text;
  std::int64_t number = 0;
  bool remark = false;  // opens with #, as the headers that NumPy writes do
  char separator = ' ';
  std::vector<std::string_view> cells;

  bool is_row() const {
    return !remark && cells.size() > 1 &&
           (is_numeric(cells[0]) || 2 * std::ranges::count_if(cells, is_numeric) > std::ssize(cells));
  }
};

Line cut_up(std::string_view text, std::int64_t number, CellStore& store) {
  Line line{text, number, trim(text).starts_with('#'), ' ', {}};
  if (line.remark) text = trim(text).substr(1);
  line.separator = separator_of(text);
  try {
    split_cells(text, line.separator, store, line.cells);
  } catch (const BadLine&) {
    line.cells.clear();  // a title may hold anything
  }
  return line;
}

struct Survey {
  std::optional<Line> header;
  std::optional<Line> first_row;
};

// The header is the line above the first row that names the most of what is looked for. Failing that, it is
// text that has as many cells as that row, or the first line when all rows are mostly text.
Survey survey(std::string_view opening, const ReadOptions& options, CellStore& store) {
  Survey found;
  std::optional<Line> first_text;
  std::optional<Line> last_text;
  int most = 0;
  Lines lines(opening);
  for (std::optional<std::string_view> text; lines.number() < kMaxTitleLines && (text = lines.next());) {
    const Line line = cut_up(*text, lines.number(), store);
    if (line.cells.size() < 2) continue;
    const int evidence = TableHeader(line.cells, options).evidence();
    if (evidence < 2 && line.is_row()) {
      found.first_row = line;
      break;
    }
    if (!line.remark && std::ranges::count(line.cells, "") < 2) last_text = line;
    if (!first_text) first_text = last_text;
    if (evidence > std::max<int>(most, line.remark)) {
      found.header = line;
      most = evidence;
    }
  }
  const auto fits = [&](const std::optional<Line>& line) {
    return line && found.first_row && line->cells.size() == found.first_row->cells.size();
  };
  if (found.header && found.header->remark && !fits(found.header)) found.header.reset();
  if (!found.header && fits(last_text)) found.header = last_text;
  if (!found.header && !found.first_row && first_text && first_text->separator != ' ')
    found.header = first_text;
  return found;
}

void study_numbers(std::string_view rows, TableLayout& layout) {
  CellStore store;
  Lines lines(rows);
  layout.whole_numbers.resize(layout.roles.size());
  for (std::optional<std::string_view> text; lines.number() < kRowsToLookAt && (text = lines.next());) {
    const std::vector<std::string_view> cells = cut_up(*text, 0, store).cells;
    for (std::size_t column = 0; column < std::min(cells.size(), layout.roles.size()); ++column) {
      const std::string_view cell = cells[column];
      if (layout.roles[column] <= 0 || !is_numeric(cell)) continue;
      const std::size_t at = cell.find_first_of(".,");
      if (at == std::string_view::npos) {
        if (cell != "0") layout.whole_numbers[column] = true;
      } else if (layout.decimal_mark != ',' && !is_grouped(cell, cell[at])) {
        layout.decimal_mark = cell[at];
      }
    }
  }
}

// Data frames head their unnamed columns 0, 1 and so on.
bool numbers_columns(const Line& line) {
  std::int64_t expected = 0;
  return line.cells.size() > 3 && std::ranges::all_of(line.cells, [&](std::string_view cell) {
           return parse_integer(cell) == expected++;
         });
}

// The label comes first, then the query unless a group file gives it.
std::vector<int> unnamed_roles(std::size_t columns, bool grouped) {
  std::vector<int> roles{TableLayout::kLabel};
  if (!grouped) roles.push_back(TableLayout::kQuery);
  for (int id = 1; roles.size() < columns; ++id) roles.push_back(id);
  return roles;
}

}  // namespace

bool is_numeric(std::string_view cell) {
  std::string number(cell);
  std::ranges::replace(number, ',', '.');
  return parse_real(number).has_value();
}

bool TableLayout::doubts(char mark, std::size_t column) const {
  if (decimal_mark != 0) return mark != decimal_mark;
  if (mark == ',' && separator != ';') return true;
  // Spreadsheets with decimal commas save semicolons or tabs. A column without whole numbers is read at one
  // scale throughout, which changes no ranking.
  return (separator == ';' || separator == '\t') && column < whole_numbers.size() && whole_numbers[column];
}

void split_cells(std::string_view line, char separator, CellStore& store,
                 std::vector<std::string_view>& cells) {
  cells.clear();
  for (bool ended = false; !ended;) {
    const std::optional<Cell> cell = take_cell(line, separator, store);
    if (!cell) throw BadLine("a quote is not closed on its line; close it, or remove the line break");
    cells.push_back(cell->text);
    ended = cell->ends_row || (separator == ' ' && line.starts_with('#'));
  }
}

TableLayout find_layout(const std::filesystem::path& path, std::string_view opening, bool grouped,
                        const ReadOptions& options) {
  CellStore store;
  const Survey found = survey(opening, options, store);
  const std::optional<Line>& line = found.header ? found.header : found.first_row;
  if (!line) {
    throw InputError(
        path, 1,
        "found no document; write rows of `label qid:Q index:value ...` or `label qid f1 f2 ...`, or a "
        "table whose header has label and qid");
  }
  TableLayout layout;
  layout.separator = line->separator;
  layout.title_bytes = line->text.data() - opening.data();
  layout.title_lines = line->number - 1;
  if (found.header) {
    layout.header = trim(line->text);
    try {
      TableHeader(line->cells, options).describe(layout, grouped);
    } catch (const BadLine& error) {
      throw InputError(path, line->number, error.what());
    }
  } else {
    layout.roles = unnamed_roles(line->cells.size(), grouped);
    if (numbers_columns(*line)) {
      options.warn(fmt::format("{}:{}: this is read as a document; if it only numbers the columns, remove it",
                               path.string(), line->number));
    }
  }
  study_numbers(opening.substr(layout.title_bytes), layout);
  return layout;
}

}  // namespace Atoll::rank
