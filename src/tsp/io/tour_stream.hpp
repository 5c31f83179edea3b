// The tours that a solver has found for a batch, in the order of its instances: a text with a tour a line, or
// a NumPy array with a tour a row. Faults are InputErrors that name the file and the line or row.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "io/line_stream.hpp"
#include "io/npy.hpp"
#include "tsp/io/tour_numbers.hpp"

namespace Atoll::tsp {

struct StreamedTour : NumberedTour {
  std::string origin;  // for messages, as in "tours.txt:7"
};

class TourStream {
 public:
  TourStream(const std::filesystem::path& file, const Encoding& encoding);

  // The tour of the next instance, which has so many cities. All tours must number their cities alike.
  StreamedTour next(int cities);
  // Refuses any tour that is left.
  void finish();

 private:
  struct Row {
    std::vector<double> numbers;
    std::string origin;
  };

  std::optional<Row> next_line(LineStream& lines);
  std::optional<Row> next_row();

  std::filesystem::path file_;
  std::unique_ptr<NpyStream> array_;
  std::optional<LineStream> lines_;  // in its place
  std::int64_t tours_ = 0;           // so far
  int first_number_ = 0;             // of their cities
  std::optional<std::int64_t> first_empty_line_;
};

}  // namespace Atoll::tsp
