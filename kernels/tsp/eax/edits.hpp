// Edits are the changes that a generation makes to the population. They are listed while the pairs breed, and
// applied afterwards by every replica. The breeder has done the table look-ups, so applying an edit is one
// store or one addition, and edits may be applied in any order.
#pragma once

#include "kernels/tsp/eax/population.hpp"

namespace Atoll::tsp {

// A city's new neighbours in one individual.
struct NeighbourEdit {
  int individual;
  int city;
  Neighbours neighbours;

  ATOLL_HD Neighbours& target(const Population& population) const {
    return population.neighbours_of(individual)[city];
  }
};

// A change of 1 or -1 to a counter of the edge frequency table.
struct FrequencyEdit {
  int packed;  // bit 0 is set for an increment; the other bits are the counter's index

  ATOLL_HD static FrequencyEdit of(int counter, int change) { return {2 * counter + int{change > 0}}; }
  ATOLL_HD int counter() const { return packed >> 1; }
  ATOLL_HD int change() const { return 2 * (packed & 1) - 1; }
};

// An unordered list to which any lane of any team may append. Its capacity is not checked.
template <class T>
struct AppendList {
  T* items = nullptr;
  int* count = nullptr;

  ATOLL_HD void append(const T& item) const { items[atomic_fetch_add(*count, 1)] = item; }
};

// The most edges of A that a child may remove. No useful child of a large tour comes near it, and room for
// all would take most of the memory.
ATOLL_HD int max_cuts(int cities) { return std::min(cities, 4096 + cities / 8); }

// Of one replacement. A cut changes two cities, and stands for one edge removed and one added.
ATOLL_HD std::size_t max_neighbour_edits(int cities) { return std::min(cities, 2 * max_cuts(cities)); }
ATOLL_HD std::size_t max_frequency_edits(int cities) {
  return 2 * static_cast<std::size_t>(max_cuts(cities));
}

struct EditLists {
  AppendList<NeighbourEdit> neighbours;
  AppendList<FrequencyEdit> frequencies;
};

}  // namespace Atoll::tsp
