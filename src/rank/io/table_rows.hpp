// The rows of a ranking table.
#pragma once

#include <optional>

#include "rank/io/rows.hpp"
#include "rank/io/table_layout.hpp"

namespace Atoll::rank {

class TableParser : public RowParser {
 public:
  // The layout and the options must outlive the parser.
  TableParser(const TableLayout& layout, const ReadOptions& options);

  bool parse(std::string_view line, ParsedRow& row, std::vector<FeatureValue>& entries) override;

  // By column: whether a feature's cell was empty, NULL or the like.
  const std::vector<bool>& has_blanks() const { return has_blanks_; }

 private:
  bool is_struck_out() const;
  void read_cells(ParsedRow& row, std::vector<FeatureValue>& entries);
  int role_of_extra_cell(std::size_t column) const;
  double read_feature(std::size_t column, int id);
  double read_amount(std::size_t column, const char* what) const;
  std::optional<double> read_number(std::size_t column) const;

  const TableLayout& layout_;
  const ReadOptions& options_;
  bool points_are_decimal_;
  int last_id_;
  bool is_log_;
  std::optional<RowReader> reader_;  // of the current line
  Row row_;
  std::vector<bool> has_blanks_;
};

}  // namespace Atoll::rank
