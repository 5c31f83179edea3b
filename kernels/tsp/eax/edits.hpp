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

// At worst a replacement changes every edge of a tour. That takes one NeighbourEdit a city, and this many
// FrequencyEdits: one for an edge removed, and one for an edge added.
inline constexpr int kFrequencyEditsPerCity = 2;

struct EditLists {
  AppendList<NeighbourEdit> neighbours;
  AppendList<FrequencyEdit> frequencies;
};

}  // namespace Atoll::tsp
