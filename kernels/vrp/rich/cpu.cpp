#include "kernels/vrp/rich/annealer.hpp"
#include "kernels/vrp/rich/devices.hpp"

namespace Atoll::vrp::rich {
namespace {

template <int kBreaks>
char* room_for(const Model& model, const Region& region, int width, std::vector<char>& memory) {
  memory.resize(std::max(memory.size(), memory_for<kBreaks>(model, region, 1, width)));
  return memory.data();
}

// The model is a copy, so that the compiler knows that no edit changes it.
template <int kBreaks>
[[gnu::flatten]] void anneal_flat(const Model model, const Batch& batch, int trial, char* memory) {
  anneal<SerialCrew, kBreaks>(model, batch, trial, memory);
}

}  // namespace

void anneal_on_cpu(const Model& model, const Batch& batch, int trial, std::vector<char>& memory) {
  const Trial& each = batch.trials[trial];
  with_breaks(model, [&](auto breaks) {
    anneal_flat<breaks>(model, batch, trial,
                        room_for<breaks>(model, batch.regions[each.region], each.annealing.width, memory));
  });
}

bool keeps_limits(const Model& model, const Region& region, const Entry* entries, std::vector<char>& memory) {
  return with_breaks(model, [&](auto breaks) {
    Carver carver(room_for<breaks>(model, region, 1, memory));
    const Commons<breaks> commons(model, region, false, carver);
    return Board<SerialTeam, breaks>({model, region, commons.setting, commons.board}, commons.tally)
        .set_up(region, entries, commons.setting);
  });
}

}  // namespace Atoll::vrp::rich
