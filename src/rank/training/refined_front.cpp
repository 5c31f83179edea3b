#include "rank/training/refined_front.hpp"

#include <cmath>
#include <utility>

#include "rank/training/front.hpp"

namespace Atoll::rank {
namespace {

constexpr int kAnchors = kFrontRates.size() + 1;
constexpr int kRefinedPoints = kMaxFrontPoints - 1;

// As a multiple of even_rate(). Steps are geometric, but for those from the first anchor's rate of 0.
double rate_of(int point) {
  const int gap = point / kStepsBetweenSearches;
  const double share = (point % kStepsBetweenSearches + 1.0) / kStepsBetweenSearches;
  if (gap == 0) return share * kFrontRates[0];
  return kFrontRates[gap - 1] * std::pow(kFrontRates[gap] / kFrontRates[gap - 1], share);
}

}  // namespace

RefinedFront::RefinedFront(const IslandContext& context, std::vector<std::unique_ptr<IslandSearch>> anchors,
                           SplitAt split_at, TrainerFor trainer_for)
    : Folds(context, std::move(anchors)),
      split_at_(std::move(split_at)),
      trainer_for_(std::move(trainer_for)) {}

int RefinedFront::current_point() const { return static_cast<int>(answers_.size()) - kAnchors; }

bool RefinedFront::is_at_last_point() const { return current_point() == kRefinedPoints - 1; }

void RefinedFront::make_local_search() {
  local_.reset();
  local_.emplace(LocalSearch{split_at_(rate_of(current_point()))});
  local_->trainer = trainer_for_(local_->split);
  const std::size_t gap = current_point() / kStepsBetweenSearches;
  const std::size_t previous = current_point() == 0 ? 0 : answers_.size() - 1;
  local_->search = local_->trainer->make_local_search(context_, {answers_, previous, gap + 1});
}

bool RefinedFront::has_local_search_converged() {
  const std::vector<SearchStatus> islands = local_->search->status();
  return !context_.communicator.any(!std::ranges::all_of(islands, &SearchStatus::converged));
}

Advance RefinedFront::evolve(std::int64_t generation) {
  Folds::evolve(generation);
  has_refined_ = false;
  if (!is_resting()) {  // a resume with more patience may wake the anchors
    answers_.clear();
    local_.reset();
  } else if (local_ && !has_local_search_converged()) {
    local_->search->evolve(generation);
    has_refined_ = true;
  } else if (!is_at_last_point()) {
    if (local_) {
      answers_.push_back(local_->search->best());
    } else {
      answers_ = champions();
    }
    make_local_search();
    local_->search->initialise([] { return false; });
    has_refined_ = true;
  }
  return Advance::kComplete;
}

SearchStatus RefinedFront::island_status(int island) {
  SearchStatus status = Folds::island_status(island);
  const SearchStatus local = local_ ? local_->search->island_status(island) : SearchStatus{};
  if (has_refined_) status.evaluations += local.evaluations;
  status.converged = status.converged && local.converged && is_at_last_point();
  return status;
}

Bytes RefinedFront::save_island(int island) {
  ByteWriter writer;
  writer.put_rest(Folds::save_island(island));
  if (!local_) return writer.take();
  writer.put(current_point());
  for (const Individual& answer : answers_) writer.put(answer.cost).put_array(answer.genome);
  return writer.put_array(local_->search->save_island(island)).take();
}

void RefinedFront::load_island(int island, ByteView saved) {
  ByteReader reader(saved);
  load_searches(island, reader);
  if (reader.done()) return;
  const int point = reader.get<int>();
  if (point < 0 || point >= kRefinedPoints) throw RunError("the checkpoint holds a point beyond the front");
  std::vector<Individual> answers(kAnchors + point);
  for (Individual& answer : answers) answer = {reader.get<Cost>(), reader.get_array<std::byte>()};
  if (!local_) {  // every island has the same answers
    answers_ = std::move(answers);
    make_local_search();
  }
  local_->search->load_island(island, reader.get_view());
}

std::vector<Individual> RefinedFront::refined_points() {
  if (!local_) return {};
  std::vector<Individual> points(answers_.begin() + kAnchors, answers_.end());
  points.push_back(local_->search->best());
  return points;
}

}  // namespace Atoll::rank
