#include "custom/search/population.hpp"

#include <cmath>
#include <numeric>

#include "custom/search/survival.hpp"

namespace Atoll::custom {
namespace {

// Each operator's record fades by this factor with each of its children.
constexpr double kFading = 0.99;
// The share of children whose operator is drawn evenly.
constexpr double kEvenShare = 0.2;
// A restart begins this many variations from the best point.
constexpr int kKickMoves = 4;

// With one objective, a population needs about ten evaluations for each member and pair of parameters.
int size_for(const Space& space, const Sizes& sizes) {
  constexpr std::int64_t kSmallest = 6;
  constexpr std::int64_t kLargest = 16;
  if (sizes.objectives > 1) return front_population_for(sizes.horizon);
  const std::int64_t dimension = space.dimension();
  return static_cast<int>(std::clamp(sizes.horizon / (10 * dimension * dimension), kSmallest, kLargest));
}

// The proposals without a new best after which a population has stalled: enough to have tried most small
// changes.
std::int64_t patience_for(const Space& space, int size) {
  constexpr std::int64_t kLeast = 100;
  constexpr std::int64_t kTriesOfEachValue = 10;
  const std::int64_t dimension = space.dimension();
  return kLeast + dimension * (kTriesOfEachValue * size + (space.orders().empty() ? 0 : dimension));
}

}  // namespace

Population::Population(const Space& space, const Sizes& sizes)
    : space_(space), objectives_(sizes.objectives), size_(size_for(space, sizes)) {
  for (const Operator which : operators_for(space)) records_.push_back({which});
}

int Population::draw_operator(Random& random) const {
  const auto count = static_cast<int>(records_.size());
  if (random.chance(kEvenShare)) return random.below(count);
  const auto success_of = [](const Record& record) { return record.survivors / record.children; };
  double rest = 0;
  for (const Record& record : records_) rest += success_of(record);
  rest *= random.unit();
  int drawn = 0;
  while (drawn + 1 < count && (rest -= success_of(records_[drawn])) >= 0) ++drawn;
  return drawn;
}

// By a tournament of two.
const Point& Population::draw_parent(Random& random) const {
  const int one = random.below(static_cast<int>(members_.size()));
  const int other = random.below(static_cast<int>(members_.size()));
  return members_[std::min(one, other)].candidate.point;
}

Point Population::propose(Random& random) {
  if (members_.empty()) {
    proposed_by_.push_back(kNoOperator);
    if (restart_from_.empty()) return space_.draw(random);
    return vary(space_, records_[draw_operator(random)].which, {restart_from_, restart_from_, restart_from_},
                random);
  }
  const int drawn = proposed_by_.emplace_back(draw_operator(random));
  return vary(space_, records_[drawn].which, {draw_parent(random), draw_parent(random), draw_parent(random)},
              random);
}

void Population::learn(std::span<const Candidate> candidates, Random& random) {
  for (const Candidate& candidate : candidates) offer(candidate, /*is_own=*/true);
  select();
  if (objectives_ == 1) restart_if_stalled(random);
}

void Population::offer(const Candidate& candidate, bool is_own) {
  int made_by = kNoOperator;
  if (is_own) {
    made_by = proposed_by_.front();
    proposed_by_.pop_front();
  }
  if (made_by != kNoOperator) {
    Record& record = records_[made_by];
    record = {record.which, kFading * record.children + 1, kFading * record.survivors};
  }
  if (candidate.standing < best_.standing) best_ = candidate;
  if (outdated_ > 0) return static_cast<void>(--outdated_);
  stalled_ = candidate.standing < best_since_restart_ ? 0 : stalled_ + 1;
  best_since_restart_ = std::min(best_since_restart_, candidate.standing);

  const bool is_outclassed = objectives_ == 1 && std::ssize(members_) == size_ &&
                             members_.back().candidate.standing < candidate.standing;
  if (candidate.values.empty() || is_outclassed) return;
  // A point that only equals a member takes its place, so the search can drift across a plateau.
  for (std::vector<Member>* const group : {&members_, &newcomers_}) {
    for (Member& member : *group) {
      if (member.candidate.standing != candidate.standing || member.candidate.values != candidate.values)
        continue;
      member.candidate.point = candidate.point;
      return;
    }
  }
  newcomers_.push_back({candidate, made_by});
  // Selection takes time with the square of its candidates.
  if (std::ssize(newcomers_) == size_) select();
}

std::vector<int> Population::ranking() const {
  std::vector<int> order(members_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int one, int other) {
    return members_[one].candidate.standing < members_[other].candidate.standing;
  });
  if (objectives_ == 1) return order;
  std::vector<std::span<const double>> feasible;
  for (const int member : order) {
    const Candidate& candidate = members_[member].candidate;
    if (candidate.standing.is_feasible()) feasible.emplace_back(candidate.values.data(), objectives_);
  }
  if (feasible.empty()) return order;
  std::vector<int> ranking = survivors(feasible, size_);
  for (int& member : ranking) member = order[member];
  ranking.insert(ranking.end(), order.begin() + std::ssize(feasible), order.end());
  return ranking;
}

void Population::select() {
  if (newcomers_.empty()) return;
  std::ranges::move(newcomers_, std::back_inserter(members_));
  newcomers_.clear();
  std::vector<Member> kept;
  kept.reserve(2 * static_cast<std::size_t>(size_));
  for (const int index : ranking()) {
    if (std::ssize(kept) == size_) break;
    const int made_by = std::exchange(members_[index].made_by, kNoOperator);
    if (made_by != kNoOperator) ++records_[made_by].survivors;
    kept.push_back(std::move(members_[index]));
  }
  members_ = std::move(kept);
}

void Population::restart_if_stalled(Random& random) {
  if (best_.point.empty() || stalled_ < patience_for(space_, size_)) return;
  restart_from_ = best_.point;
  for (int move = 0; move < kKickMoves; ++move) {
    const Point stranger = space_.draw(random);
    restart_from_ =
        vary(space_, records_[draw_operator(random)].which, {restart_from_, stranger, restart_from_}, random);
  }
  members_.clear();
  best_since_restart_ = {};
  stalled_ = 0;
  outdated_ = proposed_by_.size();
}

}  // namespace Atoll::custom
