#include "tsp/regions/restarts.hpp"

#include <algorithm>
#include <utility>

namespace Atoll::tsp {

Restarts::Restarts(const IslandContext& context, const TourSpec& spec, EaxSettings first,
                   RegionsSettings later, bool is_undersized)
    : context_(context),
      hands_over_(later.goal.outlasts_convergence || !later.schedule.empty() || is_undersized),
      eax_(std::make_unique<Eax>(context, spec, std::move(first))),
      regions_(context, spec, std::move(later)) {}

Advance Restarts::advance(std::int64_t generation, double seconds) {
  hand_over_if_converged();
  return active().advance(generation, seconds);
}

void Restarts::hand_over_if_converged() {
  if (!eax_ || !hands_over_) return;
  if (!context_.communicator.all(std::ranges::all_of(eax_->status(), &SearchStatus::converged))) return;
  const Individual best = eax_->best();
  last_hash_ = eax_->hash();
  eax_.reset();
  regions_.take_over(from_bytes<int>(best.genome), context_.archipelago.size_of(0));
}

std::vector<SearchStatus> Restarts::status() {
  std::vector<SearchStatus> parts = active().status();
  for (SearchStatus& part : parts) part.converged &= !(eax_ && hands_over_);
  return parts;
}

// Until a pass has ended, the latest generation is still EAX's last.
std::uint64_t Restarts::hash() {
  return last_hash_ && !regions_.has_made_a_pass() ? *last_hash_ : active().hash();
}

void Restarts::load(int part, Bytes saved) {
  Communicator& ranks = context_.communicator;
  if (part == 0 && ranks.any(ranks.is_root() && Regions::has_saved(saved))) eax_.reset();
  active().load(part, std::move(saved));
}

}  // namespace Atoll::tsp
