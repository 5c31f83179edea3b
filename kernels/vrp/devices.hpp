// Annealing on a CPU's thread and on a GPU. Both give the same outcomes.
#pragma once

#include <vector>

#include "kernels/common/gpu.hpp"
#include "kernels/vrp/region.hpp"

namespace Atoll::vrp {

// `tables` is scratch for one region, and is filled in unless it holds this one's already.
void anneal_on_cpu(const Model& model, const Region& region, LegTable* tables, bool is_tabulated,
                   const Trial& trial, Outcome& outcome);

// Works on the GPU that is current at its construction, which must be so at every call.
class GpuAnnealer {
 public:
  // How many moves the current GPU tries at once.
  static int concurrent_moves(bool is_timed);

  // Copies the models' arrays, in place of the earlier ones. All or none must be timed.
  void load(const std::vector<Model>& models);

  // The trials must be in the order of their regions, and of one width.
  void anneal(const Region* regions, const Trial* trials, int count, Outcome* outcomes);

 private:
  gpu::Stream stream_;
  std::vector<Model> views_;  // of the arrays
  gpu::DeviceBuffer<char> arrays_;
  gpu::DeviceBuffer<Model> models_;
  gpu::DeviceBuffer<Region> regions_;
  gpu::DeviceBuffer<LegTable> tables_;
  gpu::DeviceBuffer<Trial> trials_;
  gpu::DeviceBuffer<Outcome> outcomes_;
};

}  // namespace Atoll::vrp
