#include "custom/search/portfolio.hpp"

#include <cmath>

namespace Atoll::custom {
namespace {

// A run takes a whole generation of up to this size, which spares it from waiting for two.
constexpr int kMaxWholeGeneration = 24;
constexpr int kMaxSamples = 4096;
constexpr int kBroadGrowth = 4;
// A broad run is of use only if the horizon leaves it this many updates.
constexpr double kUpdatesOfBroadRun = 150;
// A narrow run's step is smaller than a wide one by up to this factor.
constexpr double kMaxNarrowing = 100;
// The first one takes the user's start to be nearly right, while the broad run does not.
constexpr double kStepFromStart = 0.003;
// The chance that it starts at the best point rather than anywhere.
constexpr double kNearBest = 0.25;
constexpr double kNearBestWithChoices = 0.75;
// Of the proposals, by lane.
constexpr std::array kShares{0.55, 0.2, 0.25};

int least_samples_for(const Space& space, int generation) {
  const auto usual = static_cast<int>(4 + 3 * std::log(space.dimension()));
  return generation <= kMaxWholeGeneration ? generation * divide_up(usual, generation) : usual;
}

}  // namespace

Portfolio::Portfolio(const Space& space, const Sizes& sizes)
    : space_(space),
      sizes_(sizes),
      least_samples_(least_samples_for(space, sizes.generation)),
      population_(space, sizes) {}

Point Portfolio::propose(Random& random) {
  if (turn_left_ == 0) begin_turn(random);
  --turn_left_;
  ++proposals_[lane_];
  sources_.push_back(source_);
  return source_ != nullptr ? source_->sample(random) : population_.propose(random);
}

// The lane that is furthest behind its share goes next, if it can.
void Portfolio::begin_turn(Random& random) {
  const auto is_behind = [&](Lane one, Lane other) {
    return proposals_[one] / kShares[one] <= proposals_[other] / kShares[other];
  };
  lane_ = is_behind(kNarrow, kPopulation) || best_.point.empty() ? kNarrow : kPopulation;
  source_ = is_behind(kBroad, lane_) ? broad_run(random) : nullptr;
  if (source_ != nullptr) {
    lane_ = kBroad;
  } else if (lane_ == kNarrow) {
    source_ = narrow_run(random);
  }
  turn_left_ = source_ != nullptr ? source_->samples_left() : least_samples_;
}

CmaRun* Portfolio::broad_run(Random& random) {
  if (!broad_ || broad_->is_over()) {
    const double left = (static_cast<double>(sizes_.horizon) * kShares[kBroad]) - proposals_[kBroad];
    const double affordable =
        left < 0 ? kMaxSamples : std::min<double>(left / kUpdatesOfBroadRun, kMaxSamples);
    const auto grown = static_cast<int>(std::min<double>(kBroadGrowth * broad_samples_, affordable));
    const Point centre = broad_ ? space_.draw(random) : space_.start();
    broad_samples_ = std::max({least_samples_, broad_samples_, grown});
    broad_.emplace(space_, centre, CmaRun::kWideStep, broad_samples_);
  }
  return broad_->samples_left() > 0 ? &*broad_ : nullptr;
}

CmaRun* Portfolio::narrow_run(Random& random) {
  narrow_.remove_if(std::mem_fn(&CmaRun::is_over));
  const auto ready = std::ranges::find_if(narrow_, [](const CmaRun& run) { return run.samples_left() > 0; });
  if (ready != narrow_.end()) return &*ready;
  if (best_.point.empty()) {
    const bool refines_start = space_.has_start() && narrow_.empty();
    return &narrow_.emplace_back(space_, refines_start ? space_.start() : space_.draw(random),
                                 refines_start ? kStepFromStart : CmaRun::kWideStep, least_samples_);
  }
  const double step_size = CmaRun::kWideStep / std::pow(kMaxNarrowing, random.unit());
  const bool is_polish = !std::exchange(is_best_polished_, true);
  const bool has_choices = !space_.choices().empty();
  Point centre = is_polish || random.chance(has_choices ? kNearBestWithChoices : kNearBest)
                     ? best_.point
                     : space_.draw(random);
  // Another choice may pay only once the numbers have followed it.
  if (has_choices && !is_polish) {
    const ChoiceAxis& axis = space_.choices()[random.below(static_cast<int>(space_.choices().size()))];
    centre[axis.at] = axis.other_than(centre[axis.at], random);
  }
  return &narrow_.emplace_back(space_, centre, step_size, least_samples_);
}

void Portfolio::learn(std::span<const Candidate> candidates, Random& /*random*/) {
  for (const Candidate& candidate : candidates) {
    CmaRun* const source = sources_.front();
    sources_.pop_front();
    if (candidate.standing < best_.standing) {
      best_ = candidate;
      is_best_polished_ = source != nullptr;
    }
    if (source != nullptr) source->learn(candidate, best_.standing);
    population_.offer(candidate, /*is_own=*/source == nullptr);
  }
  population_.select();
}

}  // namespace Atoll::custom
