// Large arrays in transparent huge pages. One thread takes longer to fault in small pages than all threads
// take to fill them, and many systems give huge ones only on request.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace Atoll {

// As reserve(). The request is only advice, so its failure is ignored.
template <class Container>
void reserve_huge_pages(Container& items, std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (count <= items.capacity()) return;
  items.reserve(count);
  void* first = items.data();
  std::size_t bytes = count * sizeof(items[0]);
  if (std::align(kHugePage, kHugePage, first, bytes) != nullptr)
    madvise(first, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

template <class T>
std::vector<T> vector_in_huge_pages(std::size_t count, const T& value = {}) {
  std::vector<T> items;
  reserve_huge_pages(items, count);
  items.resize(count, value);
  return items;
}

}  // namespace Atoll
