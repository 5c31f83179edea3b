#include "kernels/rank/cpu_kernel.hpp"

namespace Atoll::rank {

void score_with_avx512(const CpuTask& task);
void score_with_avx2(const CpuTask& task);
void score_with_baseline(const CpuTask& task);

const std::vector<CpuKernel>& cpu_kernels() {
  static const std::vector<CpuKernel> kernels = [] {
    std::vector<CpuKernel> found;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) found.push_back({"avx512", score_with_avx512});
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      found.push_back({"avx2", score_with_avx2});
#endif
    found.push_back({"baseline", score_with_baseline});
    return found;
  }();
  return kernels;
}

}  // namespace Atoll::rank
