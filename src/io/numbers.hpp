// Numbers in a table's cells, with either decimal mark and perhaps with thousands separators.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace Atoll {

// With the given decimal mark, '.' or ','. The other may separate thousands.
std::optional<double> parse_number(std::string_view cell, char decimal_mark);

// With the decimal mark that the cell itself suggests: "1,234" has decimals and "1,234,567" has none.
std::optional<double> parse_number(std::string_view cell);

inline bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

// Two or three numbers in one cell: WKT's "POINT (18.1 59.3)", or a pair such as "59.3, 18.1" or "(3, 4)".
struct CellPoint {
  std::vector<double> coordinates;
  bool is_wkt = false;
  int system = 0;  // the EPSG code after "SRID=", if the cell has one
};
std::optional<CellPoint> parse_point(std::string_view cell);

// Whether a cell says that it has no value: empty, NULL, NA and the like.
bool is_missing(std::string_view cell);

// Decides from a table's other cells whether the mark in a cell such as "1,234" is a decimal one. Cells of
// one `group`, such as a column, are taken to be formatted alike.
class NumberFormat {
 public:
  enum class Certainty { kCertain, kLikely, kAmbiguous };
  struct Decision {
    char decimal_mark;
    Certainty certainty;
  };

  // A decimal mark that the user has given overrides all evidence.
  explicit NumberFormat(char separator = ',', char given_mark = 0)
      : separator_(separator), given_mark_(given_mark) {}

  void observe(std::string_view cell, std::size_t group = 0);
  // Adds what another has observed.
  void merge(const NumberFormat& other);
  Decision decide(std::string_view cell, std::size_t group = 0) const;

  // Whether decide() finds decimals at least likely in every number with a point, so that it can be skipped.
  bool points_are_decimal() const;

  // "the comma in '1,234' may mark decimals or thousands"
  static std::string describe_ambiguity(std::string_view cell);

 private:
  // The uses of a mark that some cell proves.
  struct Uses {
    bool decimals = false;
    bool thousands = false;
  };
  // The integers of a group: 1234 shows that thousands are not marked, and 900 that "1.234" could be one.
  struct Integers {
    bool below_thousand = false;
    bool from_thousand = false;
  };

  Certainty certainty_without_proof(char mark, std::size_t group) const;

  char separator_;
  char given_mark_;
  Uses point_;
  Uses comma_;
  std::vector<Integers> integers_;  // by group
};

}  // namespace Atoll
