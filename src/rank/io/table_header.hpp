// What the headings of a table say of its columns.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rank/io/table_layout.hpp"

namespace Atoll::rank {

class TableHeader {
 public:
  // The options must outlive it.
  TableHeader(const std::vector<std::string_view>& cells, const ReadOptions& options);

  // How many of these it names: a label, a query, and the features that are looked for. A title names none.
  int evidence() const;

  // Sets the layout's roles and feature names. Throws BadLine.
  void describe(TableLayout& layout, bool grouped) const;

 private:
  std::optional<std::size_t> find(const std::string& chosen, std::string_view usual) const;
  bool is_training_feature(const std::string& key) const;
  void require_ignored_columns() const;
  bool is_ignored(std::size_t column) const;
  void match_features(TableLayout& layout, const std::unordered_map<std::string, int>& columns) const;

  const ReadOptions& options_;
  std::vector<std::string> names_;
  std::vector<std::string> keys_;
  std::optional<std::size_t> label_;
  std::optional<std::size_t> query_;
};

}  // namespace Atoll::rank
