#include "tsp/regions/restarts.hpp"

#include <algorithm>
#include <utility>

namespace Atoll::tsp {

Restarts::Restarts(const Context& context, const Route& route, EaxSettings first, RegionsSettings later,
                   bool is_undersized)
    : context_(context),
      hands_over_(later.goal.outlasts_convergence || !later.schedule.empty() || is_undersized),
      eax_(std::make_unique<Eax>(context, route, std::move(first))),
      regions_(context, route, std::move(later)) {}

Advance Restarts::advance(std::int64_t generation, double seconds) {
  hand_over_if_converged();
  return active().advance(generation, seconds);
}

void Restarts::hand_over_if_converged() {
  if (!eax_ || !hands_over_) return;
  const Range led = context_.archipelago.led();
  bool converged = true;
  for (int island = led.begin; island < led.end; ++island) converged &= eax_->report(island).converged;
  if (!context_.communicator.all(converged)) return;
  const Individual best = overall_champion(context_, *eax_);
  for (int island = led.begin; island < led.end; ++island) last_hashes_[island] = eax_->hash(island);
  eax_.reset();
  regions_.take_over(from_bytes<int>(best.genome), context_.archipelago.size_of(0));
}

IslandStatistics Restarts::report(int island) {
  IslandStatistics statistics = active().report(island);
  if (eax_ && hands_over_) statistics.converged = false;
  return statistics;
}

// Until a pass has ended, the latest generation is still EAX's last.
std::uint64_t Restarts::hash(int island) {
  const bool is_between = last_hashes_.contains(island) && !regions_.has_made_a_pass();
  return is_between ? last_hashes_[island] : active().hash(island);
}

void Restarts::load(int island, ByteView saved) {
  if (Regions::has_saved(saved)) eax_.reset();
  active().load(island, saved);
}

}  // namespace Atoll::tsp
