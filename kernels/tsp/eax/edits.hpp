// What a generation changes in the population. Nothing else travels between replicas, and every replica
// applies all of it, so the breeder does the looking up and leaves them only stores and additions.
#pragma once

#include "kernels/tsp/eax/population.hpp"

namespace Atoll::tsp {

// One city's new neighbours in one member.
struct Relink {
  int member;
  int city;
  Links links;

  ATOLL_HD Links& place_in(const Population& population) const { return population.links_of(member)[city]; }
};

// One more member holds an edge, or one fewer.
struct Recount {
  int code;

  ATOLL_HD static Recount of(int counter, int change) { return {2 * counter + int{change > 0}}; }
  ATOLL_HD int counter() const { return code >> 1; }
  ATOLL_HD int change() const { return 2 * (code & 1) - 1; }
};

// A list in no particular order, which many teams add to.
template <class T>
struct SharedList {
  T* items = nullptr;
  int* count = nullptr;

  ATOLL_HD void add(const T& item) const { items[add_atomically(*count, 1)] = item; }
};

// A member needs room for a relink and two recounts a city.
struct EditLists {
  SharedList<Relink> relinks;
  SharedList<Recount> recounts;
};

}  // namespace Atoll::tsp
