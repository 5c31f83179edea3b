// Annealing days' regions on a CPU's thread and on a GPU. Both give the same outcomes.
#pragma once

#include <vector>

#include "kernels/common/gpu.hpp"
#include "kernels/vrp/rich/region.hpp"

namespace Atoll::vrp::rich {

// The arrays of a model.
struct ModelArrays {
  std::vector<Node> nodes;
  std::vector<Amount> amounts;
  std::vector<Value> stakes;
  std::vector<Action> actions;
  std::vector<std::uint8_t> allowed;
  std::vector<VehicleType> vehicle_types;
  std::vector<Gap> gaps;
  std::vector<int> legs;

  // Points the model at what `place` returns for each.
  template <class Place>
  void show_to(Model& model, const Place& place) const {
    model.nodes = place(nodes);
    model.amounts = place(amounts);
    model.stakes = place(stakes);
    model.actions = place(actions);
    model.allowed = place(allowed);
    model.vehicle_types = place(vehicle_types);
    model.gaps = place(gaps);
    model.legs = place(legs);
  }
};

// `memory` is scratch, which grows as needed.
void anneal_on_cpu(const Model& model, const Batch& batch, int trial, std::vector<char>& memory);

// Whether the region's routes keep their limits.
bool keeps_limits(const Model& model, const Region& region, const Entry* entries, std::vector<char>& memory);

// How a GPU is filled with trials.
struct GpuShape {
  int trials;
  int width;
};

// Works on the GPU that is current at its construction, which must be so at every call.
class GpuAnnealer {
 public:
  // For regions of this size, on the current GPU.
  static GpuShape shape_for(const Model& model, const Region& region);

  GpuAnnealer(const Model& model, const ModelArrays& arrays);

  // Runs the first `count` trials, which must be in the order of their regions, and of one width.
  void anneal(const Batch& batch, int count);

 private:
  gpu::Stream stream_;
  [[maybe_unused]] Model model_;  // in a build without CUDA
  std::vector<gpu::DeviceBuffer<char>> arrays_;
  gpu::DeviceBuffer<Region> regions_;
  gpu::DeviceBuffer<Entry> entries_;
  gpu::DeviceBuffer<Trial> trials_;
  gpu::DeviceBuffer<Value> changes_;
  gpu::DeviceBuffer<std::uint16_t> successors_;
  gpu::DeviceBuffer<char> memory_;  // for regions that shared memory cannot hold
};

}  // namespace Atoll::vrp::rich
