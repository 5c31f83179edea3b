// The rows of a table.
#pragma once

#include "rank/io/rows.hpp"
#include "rank/io/table_layout.hpp"

namespace Atoll::rank {

class TableParser : public RowParser {
 public:
  // The layout and the options must outlive the parser.
  TableParser(const TableLayout& layout, const ReadOptions& options) : layout_(layout), options_(options) {}

  bool parse(std::string_view line, Row& row, std::vector<Entry>& entries) override;

 private:
  bool is_comment(std::string_view line);
  int role_of_extra_cell(std::size_t column) const;
  float read_feature(std::string_view cell, std::size_t column, int id) const;
  void refuse_thousands(std::string_view cell, std::size_t column) const;

  const TableLayout& layout_;
  const ReadOptions& options_;
  CellStore store_;
  std::vector<std::string_view> cells_;
};

}  // namespace Atoll::rank
