// The matrix that goes with a table of stops, in any form that geo/io reads.
#pragma once

#include "vrp/io/labelled_day.hpp"

namespace Atoll::vrp {

enum class MatrixUnit { kSeconds, kMinutes, kHours, kMetres, kKilometres, kMiles };

struct TravelMatrix {
  geo::Places legs;
  std::optional<geo::Places> distances = {};  // that a routing service gives beside its times
  std::optional<MatrixUnit> unit = {};        // that it names
  bool is_of_distances = false;               // if it says so
};

// From a file's bytes. `places` is how many it is for. Throws InputError.
TravelMatrix parse_travel_matrix(const std::string& bytes, const std::filesystem::path& file, int places,
                                 geo::ReadOptions options);

// The rows of a table of stops, as a matrix may know them.
struct MatrixRows {
  int count;
  std::vector<std::vector<std::string>> names;  // each column that may label them
  const geo::Places* on_globe;                  // if they have such coordinates
};

// Puts the matrix in the order of the rows, and settles its unit. Distances need a speed, in kilometres an
// hour. Throws InputError if it does not fit the rows, or does not seem to be in that unit.
Day::Profile travel_by(TravelMatrix matrix, const MatrixRows& rows, std::optional<MatrixUnit> unit,
                       std::optional<double> speed, const DataChecks& checks, LabelledDay& labelled);

}  // namespace Atoll::vrp
