// The numbers of a table of points or distances, all under one decimal mark.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "geo/io/reader.hpp"
#include "io/numbers.hpp"
#include "io/table.hpp"

namespace Atoll::geo {

// Observe every cell that will be read, and then read them. Faults are InputErrors.
class TableNumbers {
 public:
  TableNumbers(const Table& table, const ReadOptions& options)
      : table_(table), format_(table.separator(), options.decimal_mark), options_(options) {}

  void observe(std::string_view cell) { format_.observe(cell); }
  // Degrees never reach a thousand, so a lone mark in them is a decimal one.
  double degrees(const Row& row, std::size_t column) const;
  double number(const Row& row, std::size_t column) const;
  // A number, `inf`, or kNotGiven for a blank, a dash, null, NaN and the like.
  double distance(const Row& row, std::size_t column) const;

  // Shares rows of so many numbers each among the threads. The body observes or reads through the object that
  // it is given, to the same effect as in a loop over the rows.
  void for_each_row(std::size_t rows, std::size_t numbers_per_row,
                    const std::function<void(TableNumbers&, std::size_t row)>& body);

 private:
  double parse(const Row& row, std::size_t column, char decimal_mark) const;

  const Table& table_;
  NumberFormat format_;
  const ReadOptions& options_;
};

bool is_blank_distance(std::string_view cell);
// Whether a cell is a word that is no distance, and so perhaps a place's name.
bool is_label(std::string_view cell);

}  // namespace Atoll::geo
