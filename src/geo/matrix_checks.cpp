// The data checks of distance matrices.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "geo/checks.hpp"

namespace Atoll::geo {
namespace {

// Every tour of fewer places has the same legs, or their mirror images.
constexpr int kMinPlaces = 4;

// More free legs than this share are unlikely to be meant. So are fewer, if rounding would make as many more
// rarely than by this chance.
constexpr double kPlausibleShareOfZeros = 0.2;
constexpr double kUnlikelyByRounding = 1e-6;
// The finest step to which fractional legs are taken to be rounded, unless one is shorter.
constexpr double kRoundingStep = 0.1;
// Two places are apart if their legs to one of a few others differ by this share of the mean leg.
constexpr double kApartShare = 0.25;
constexpr int kWitnesses = 16;

// Fewer places have their greatest entries on a random diagonal by chance.
constexpr int kMinPlacesForVariedDiagonal = 6;

// The most that the search's fixed point may blur a tour's length, as a share of a bound on it.
constexpr double kMaxBlur = 1e-3;

// Of the legs that are roads.
struct LegFigures {
  double zeros = 0;
  double mean = 0;  // this and the next two are of the others
  double shortest = kNoRoad;
  double sum_of_shortest = 0;  // of each place
  bool is_diagonal_greatest;   // in every row

  explicit LegFigures(const Places& places) : is_diagonal_greatest(!places.diagonal.empty()) {
    double positives = 0;
    for (std::size_t from = 0; from < std::size_t(places.size); ++from) {
      double nearest = kNoRoad;
      double farthest = 0;
      zeros -= 1;  // the diagonal's
      for (const double leg : std::span(places.matrix).subspan(from * places.size, places.size)) {
        if (leg == 0) ++zeros;
        if (leg == 0 || leg >= kNoRoad) continue;
        nearest = std::min(nearest, leg);
        farthest = std::max(farthest, leg);
        mean += leg;
        ++positives;
      }
      shortest = std::min(shortest, nearest);
      if (nearest < kNoRoad) sum_of_shortest += nearest;
      is_diagonal_greatest = is_diagonal_greatest && farthest > 0 && places.diagonal[from] >= farthest;
    }
    mean /= std::max(positives, 1.0);
  }
};

// Two stops at one place are no distance apart, but then they are about equally far from all the others.
double zeros_between_distant_places(const Places& places, double min_difference) {
  const std::size_t size = places.size;
  const auto are_apart = [&](std::size_t one, std::size_t other) {
    for (std::size_t witness = 0; witness < size; witness += divide_up<std::size_t>(size, kWitnesses)) {
      if (std::abs(places.matrix[one * size + witness] - places.matrix[other * size + witness]) >
          min_difference)
        return true;
    }
    return false;
  };
  double zeros = 0;
  for (std::size_t from = 0; from < size; ++from) {
    for (std::size_t to = 0; to < size; ++to)
      zeros += places.matrix[from * size + to] == 0 && are_apart(from, to) ? 1 : 0;
  }
  return zeros;
}

void check_zeros(const Places& places, const LegFigures& figures, const DataChecks& checks) {
  if (figures.zeros == 0 || figures.mean == 0 || !checks.applies("zeros")) return;
  const double legs = places.size * (places.size - 1.0);
  const double step = places.rounded ? 1 : std::min(figures.shortest, kRoundingStep);
  const double zeros =
      zeros_between_distant_places(places, kApartShare * figures.mean + std::min(step, figures.mean / 2));

  // Chernoff's bound on the chance of so many, with each pair of places counted once.
  const double found = zeros / 2;
  const double expected = legs / 2 * step / figures.mean;
  const bool is_beyond_rounding = found > expected && found - expected - found * std::log(found / expected) <
                                                          std::log(kUnlikelyByRounding);
  if (!is_beyond_rounding && zeros <= kPlausibleShareOfZeros * legs) return;
  checks.refuse("zeros", "",
                fmt::format("{} of the {} legs are 0, and so free of cost; if 0 means that there is no road, "
                            "write inf in its place",
                            figures.zeros, legs));
}

// People also forbid the diagonal with a large number, which lies far above the legs or is all nines.
bool holds_similarities(const Places& places, const LegFigures& figures) {
  if (!figures.is_diagonal_greatest) return false;
  const auto [least, most] = std::ranges::minmax(places.diagonal);
  if (least != most)
    return places.size >= kMinPlacesForVariedDiagonal && most < kNoRoad && !places.directed();
  return most == 1 ||
         ((most == 10 || most == 100) && std::ranges::max(places.matrix) > most / 2 && !places.directed());
}

}  // namespace

void check_matrix(const Places& places, const Metric& metric, const DataChecks& checks) {
  if (!checks.enabled || places.size < kMinPlaces) return;
  const bool is_doubted = places.declared != Declared::kAll;
  if (!is_doubted && places.rounded) return;
  const LegFigures figures(places);
  if (is_doubted && holds_similarities(places, figures)) {
    checks.refuse("similarities", "",
                  "each row has its greatest entry on the diagonal, as similarities do, so the shortest tour "
                  "would be the worst; subtract the entries from the greatest");
  }
  if (is_doubted) check_zeros(places, figures, checks);
  if (!places.rounded && figures.sum_of_shortest > 0 &&
      places.size / metric.scale > kMaxBlur * figures.sum_of_shortest) {
    checks.refuse("wide-range", "",
                  fmt::format("the legs run from {:.3g} to {:.3g}, and the search could not tell the short "
                              "ones apart; write inf in place of those that are too long to use",
                              figures.shortest, metric.max_cost / metric.scale));
  }
}

}  // namespace Atoll::geo
