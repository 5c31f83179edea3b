// The places of a TSPLIB problem. Faults are InputErrors that name the file and line.
#pragma once

#include "geo/io/tsplib_document.hpp"
#include "geo/places.hpp"

namespace Atoll::geo {

struct TsplibPlaces {
  Places places;
  int first;  // the file's number for the first of them
};

TsplibPlaces read_tsplib_places(const TsplibDocument& document, int threads);

}  // namespace Atoll::geo
