// Estimates how much a result's position alone adds to its clicks. A document's click rate is taken to be its
// own appeal times the bias of its position.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace Atoll::rank {

// All that one document got at one position of one query.
struct Sighting {
  int position;  // from 0
  double impressions;
  double clicks;
};

// Both return a bias for each of `positions`, of which the first is 1, or nothing if the log does not settle
// it.

// From the documents that were shown at several positions, whose appeal cancels. Each list is one document's.
std::optional<std::vector<double>> bias_from_moves(std::span<const std::vector<Sighting>> documents,
                                                   int positions);

// For a log in which documents keep their places. If their click rates fall into a few distinct grades, a
// position shows in how it scales the grades, whatever its mix of them.
std::optional<std::vector<double>> bias_from_grades(std::span<const Sighting> sightings, int positions);

}  // namespace Atoll::rank
