// Annealing on a CPU's thread and on a GPU. Both give the same outcomes.
#pragma once

#include "kernels/common/device_metric.hpp"
#include "kernels/vrp/region.hpp"

namespace Atoll::vrp {

// `tables` is scratch for one region, and is filled in unless it holds this one's already.
void anneal_on_cpu(const Model& model, const Region& region, LegTable* tables, bool is_tabulated,
                   const Annealing& annealing, std::uint32_t seed, Outcome& outcome);

// Works on the GPU that is current at its construction, which must be so at every call.
class GpuAnnealer {
 public:
  explicit GpuAnnealer(const Model& model);

  // How many trials the current GPU runs at once.
  static int concurrent_trials(bool is_timed);

  // The trials must be in the order of their regions.
  void anneal(const Region* regions, const Trial* trials, int count, const Annealing& annealing,
              Outcome* outcomes);

 private:
  geo::DeviceMetric<geo::Metric> metric_;
  gpu::DeviceBuffer<Needs> needs_;
  Model model_;
  gpu::Stream stream_;
  gpu::DeviceBuffer<Region> regions_;
  gpu::DeviceBuffer<LegTable> tables_;
  gpu::DeviceBuffer<Trial> trials_;
  gpu::DeviceBuffer<Outcome> outcomes_;
};

inline GpuAnnealer::GpuAnnealer(const Model& model)
    : metric_(model.legs.metric), needs_(model.needs, model.legs.metric.size), model_(model) {
  model_.legs.metric = metric_.view();
  model_.needs = needs_.data();
}

}  // namespace Atoll::vrp
