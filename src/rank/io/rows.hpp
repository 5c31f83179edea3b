// What the parser of a format makes of a chunk's lines, and the values that all formats share.
#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "rank/dataset.hpp"
#include "rank/feature_blocks.hpp"

namespace Atoll::rank {

// A parser's complaint. The reader adds the file and the line.
struct BadLine : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One line's document. The views last until the parser's next line.
struct ParsedRow {
  float label = 0;
  std::string_view query;  // empty if the line names none
  std::string_view name;
  bool ragged = false;  // has another number of cells than the first
  std::string_view query_text = {};
  double weight = 1;
  Exposure exposure = {};
};

class RowParser {
 public:
  virtual ~RowParser() = default;
  // Appends the line's features, each id once. Returns false for a line without a document. Throws BadLine.
  virtual bool parse(std::string_view line, ParsedRow& row, std::vector<FeatureValue>& entries) = 0;
};

inline bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

// Reads a plain finite number and returns its end, or null for any other text.
inline const char* scan_value(const char* first, const char* last, double& value) {
  const auto [end, error] = fast_float::from_chars(first, last, value);
  return error == std::errc() && fits_float(value) ? end : nullptr;
}

// 1 for "true" and 0 for "false", in any letter case.
std::optional<double> parse_boolean(std::string_view text);

// These take a text and the number that it was read as, if any, and throw BadLine if that will not do. A
// missing value is 0; `what` names the feature.
double to_value(std::string_view text, std::optional<double> value, const std::string& what,
                std::string_view other_remedy = {});
float to_label(std::string_view text, std::optional<double> label);

}  // namespace Atoll::rank
