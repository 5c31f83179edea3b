// Checked CUDA calls, launches and downloads.
#pragma once

#include <cuda_runtime.h>

#include <string>

#include "kernels/common/gpu.hpp"

#define ATOLL_CUDA(call) ::Atoll::gpu::check((call), #call)

namespace Atoll::gpu {

inline void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  const std::string message = std::string("CUDA: ") + cudaGetErrorString(status) + " in " + what;
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw Error(message);
}

struct Grid {
  int blocks = 1;
  int threads = 32;
  std::size_t shared_bytes = 0;
};

// Lifts a kernel's 48 KB limit on dynamic shared memory. Always asking for the device's maximum keeps workers
// that share a card from undoing each other's request.
template <class Kernel>
void allow_all_shared_memory(Kernel kernel) {
  cudaFuncAttributes attributes{};
  ATOLL_CUDA(cudaFuncGetAttributes(&attributes, kernel));
  ATOLL_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(current().shared_memory - attributes.sharedSizeBytes)));
}

// How many blocks of a kernel the whole device runs at once.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads, std::size_t shared_bytes) {
  int per_multiprocessor = 0;
  ATOLL_CUDA(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, threads, shared_bytes));
  return per_multiprocessor * current().multiprocessors;
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Grid grid, const Stream& stream, Arguments... arguments) {
  if (grid.blocks == 0) return;
  kernel<<<grid.blocks, grid.threads, grid.shared_bytes, stream.handle()>>>(arguments...);
  check(cudaGetLastError(), "a kernel launch");
}

// Copies device memory to the host, after the stream's earlier work.
template <class T>
std::vector<T> download(const T* items, std::size_t count, const Stream& stream) {
  std::vector<T> copy(count);
  stream.copy(copy.data(), items, count);
  stream.wait();
  return copy;
}

}  // namespace Atoll::gpu
