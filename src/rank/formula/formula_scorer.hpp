// Scores candidates for a formula's parameters. Every device gives the same costs.
#pragma once

#include "engine/evolution/cma_es.hpp"
#include "kernels/rank/cpu_kernel.hpp"
#include "rank/formula/formula_data.hpp"

namespace Atoll::rank {

// The data must outlive these.
PointScorer cpu_formula_scorer(const FormulaData& data, int threads,
                               const CpuKernel& kernel = cpu_kernels().front());
// Copies the data to the current GPU, which must be current for each call too.
PointScorer gpu_formula_scorer(const FormulaData& data);

// The search for the parameters on the run's device, but for its bounds and start. Both must outlive it.
CmaProblem formula_problem(const FormulaData& data, const Placement& placement);

}  // namespace Atoll::rank
