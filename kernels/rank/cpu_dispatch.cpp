// Chooses among the builds of the CPU kernels. Highway is not used for this: its run-time dispatch needs
// libhwy.so, which Debian ships in no static form, and compute nodes and users of libatoll.a need not have
// it.
#include "kernels/rank/cpu_kernel.hpp"

namespace Atoll::rank {

void score_with_avx512(const CpuTask& task);
void score_with_avx2(const CpuTask& task);
void score_with_baseline(const CpuTask& task);
void score_formula_with_avx512(const CpuFormulaTask& task);
void score_formula_with_avx2(const CpuFormulaTask& task);
void score_formula_with_baseline(const CpuFormulaTask& task);

const std::vector<CpuKernel>& cpu_kernels() {
  static const std::vector<CpuKernel> kernels = [] {
    std::vector<CpuKernel> supported;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
      supported.push_back({"avx512", score_with_avx512, score_formula_with_avx512});
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      supported.push_back({"avx2", score_with_avx2, score_formula_with_avx2});
#endif
    supported.push_back({"baseline", score_with_baseline, score_formula_with_baseline});
    return supported;
  }();
  return kernels;
}

}  // namespace Atoll::rank
