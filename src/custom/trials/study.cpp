#include "custom/trials/study.hpp"

#include "custom/trials/trial.hpp"

namespace Atoll::custom {
namespace {

// A method that proposes this many known points for each new one is given points that it has not thought of.
constexpr std::size_t kProposalsPerTrial = 16;
// Fewer trials could all fail by chance. Without a start they are spread evenly, so that they speak for the
// whole space.
constexpr std::int64_t kTrialsToDoubt = 16;

}  // namespace

Study::Study(const BlackBox& box, const Space& space, const Options& options, Journal* journal)
    : space_(space),
      options_(options),
      objectives_(box.objectives),
      constraints_(box.constraints),
      journal_(journal),
      method_(choose_method(space,
                            {box.objectives, options.ga.population.value(), options.custom.horizon.value()})),
      leaders_(box.objectives) {
  progress_.latest.best = progress_.latest.mean = kWorst;
  for (int generation = 0; generation < kOpenGenerations; ++generation) open_generation();
}

Random Study::random_for(std::int64_t generation, Purpose purpose) const {
  return {{static_cast<std::uint64_t>(options_.seed), 0, generation}, 0, purpose};
}

bool Study::may_add_trial() const {
  return next_index_ != options_.stop.evaluations && next_index_ != space_.size();
}

void Study::open_generation() {
  const std::int64_t number = closed_ + std::ssize(open_);
  if (options_.stop.generations && number > *options_.stop.generations) return;
  Random random = random_for(number, Purpose::kBreeding);
  const auto size = static_cast<std::size_t>(options_.ga.population.value());
  Generation generation{next_index_};
  while (generation.trials.size() < size && may_add_trial()) {
    Point point = method_->propose(random);
    if (next_index_ == 0 && space_.has_start()) point = space_.start();
    if (next_index_ < kTrialsToDoubt && !space_.has_start()) point = space_.draw(random);
    KnownPoints::Values values = known_.find(point);
    if (values && generation.proposals.size() >= kProposalsPerTrial * size) {
      point = unknown_point(random);
      values = known_.find(point);
    }
    if (!values) {
      add_trial(generation, std::move(point));
      continue;
    }
    generation.proposals.push_back({std::move(point), std::move(values), false});
    // Reals in a range so narrow that few can be written.
    if (generation.proposals.size() > 2 * kProposalsPerTrial * size) break;
  }
  if (!generation.trials.empty()) open_.push_back(std::move(generation));
}

Point Study::unknown_point(Random& random) {
  const std::int64_t listed = space_.size().value_or(0);
  while (next_listed_ < listed) {
    if (Point point = space_.point_at(next_listed_++); !known_.find(point)) return point;
  }
  return space_.draw(random);
}

// The journal's point stands, even if this host or this version of the method would have chosen another.
void Study::add_trial(Generation& generation, Point point) {
  const std::optional<Solution> stored = journal_ != nullptr ? journal_->read(next_index_) : std::nullopt;
  const Trial& trial =
      generation.trials.emplace_back(stored ? decode(*stored) : Trial{next_index_, std::move(point)});
  generation.proposals.push_back({trial.point, known_.add(trial.point), true});
  generation.is_recorded.push_back(stored.has_value());
  generation.missing += stored ? 0 : 1;
  ++next_index_;
}

std::vector<Trial> Study::take(bool whole_generation) {
  std::vector<Trial> trials;
  for (Generation& generation : open_) {
    for (; generation.taken < generation.trials.size() && (whole_generation || trials.empty());
         ++generation.taken) {
      if (!generation.is_recorded[generation.taken]) trials.push_back(generation.trials[generation.taken]);
    }
    if (!trials.empty()) break;
  }
  return trials;
}

void Study::record(Trial trial) {
  Generation& generation = trial.index >= open_.back().first_index ? open_.back() : open_.front();
  const auto place = static_cast<std::size_t>(trial.index - generation.first_index);
  generation.trials.at(place) = std::move(trial);
  generation.is_recorded[place] = true;
  --generation.missing;
}

void Study::count(std::span<Trial> trials) {
  if (!constraints_) constraints_ = count_constraints(trials, objectives_);
  for (Trial& trial : trials) {
    // Infinity is how a working objective says that a point is out of the question.
    const bool is_refusal = std::ranges::count(trial.values, kWorst) > 0;
    judge(trial, objectives_, constraints_);
    has_answered_ = has_answered_ || is_refusal || !trial.values.empty();
    leaders_.offer(trial);
    ++progress_.evaluations;
    end_ = trial.index + 1;
  }
}

bool Study::close_generation(double seconds) {
  if (stop_ != StopReason::kNone || is_hopeless() || open_.front().missing > 0) return false;
  Generation generation = std::move(open_.front());
  open_.pop_front();
  count(generation.trials);

  std::vector<Candidate> candidates;
  candidates.reserve(generation.proposals.size());
  auto trial = generation.trials.begin();
  for (Proposal& proposal : generation.proposals) {
    if (proposal.is_new) {
      *proposal.values = std::move(trial++->values);
      hash_.add(bytes_of(proposal.point)).add(bytes_of(*proposal.values));
    }
    candidates.push_back(
        {std::move(proposal.point), *proposal.values, standing_of(*proposal.values, objectives_)});
  }
  summarise(candidates, seconds);
  Random random = random_for(closed_++, Purpose::kSampling);
  method_->learn(candidates, random);
  open_generation();
  stop_ = stop_by_progress(options_.stop, progress_, /*maximising=*/false, /*converged=*/open_.empty());
  return true;
}

void Study::summarise(const std::vector<Candidate>& candidates, double seconds) {
  const Standing& best = leaders_.best();
  if (best < std::exchange(best_before_, best)) progress_.best_generation = closed_;
  GenerationSummary& row = progress_.latest;
  row = {closed_, seconds, best.is_feasible() ? best.value : kWorst};
  const auto feasible = std::ranges::count_if(candidates, &Standing::is_feasible, &Candidate::standing);
  for (const Candidate& candidate : candidates) {
    if (candidate.standing.is_feasible())
      row.mean += candidate.standing.value / static_cast<double>(feasible);
  }
  if (feasible == 0) row.mean = row.best;
  row.diversity = std::min(space_.difference(candidates.front().point, candidates.back().point), 1.0);
  if (best.is_feasible() && belongs_in_history(closed_)) progress_.history.push_back(row);
}

void Study::cut_short() {
  std::vector<Trial> recorded;
  for (Generation& generation : open_) {
    for (std::size_t place = 0; place < generation.trials.size(); ++place) {
      if (generation.is_recorded[place]) recorded.push_back(std::move(generation.trials[place]));
    }
  }
  open_.clear();
  count(recorded);
}

bool Study::is_hopeless() const {
  return !has_answered_ && (progress_.evaluations >= kTrialsToDoubt || stop_ != StopReason::kNone);
}

}  // namespace Atoll::custom
