#include "rank/training/front.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rank/aim.hpp"
#include "rank/evaluation.hpp"

namespace Atoll::rank {
namespace {

std::size_t choosing_part(const Split& split) { return split.validates ? 1 : 0; }

struct Candidate : FrontPoint {
  Individual answer;  // empty for a model between two
};

// Nothing for a formula that is not finite on the rows that trained it.
std::optional<FrontPoint> measure_point(Model model, const Split& split, int threads) {
  FrontPoint point{std::move(model), {}};
  for (const auto& [name, data] : parts_of(split.data)) {
    const std::vector<double> scores = predict(point.model, data, threads);
    if (name != std::string_view("test") && describe_non_finite(scores, data)) return std::nullopt;
    point.parts.push_back(
        {name, evaluate(data, scores, {&split.fitness, 1}, split.convention(), split.labels).front(),
         data.aim.direction * mean_secondary(data, scores, split.fitness.depth)});
  }
  return point;
}

// The first point stays, since it is what a run without a second objective gives.
void drop_dominated(std::vector<Candidate>& points, const Split& split) {
  const auto figures = [&](const FrontPoint& point) {
    const FrontPoint::Figures& own = point.parts[choosing_part(split)];
    return std::pair(split.data.train.aim.direction * own.secondary, own.fitness);
  };
  std::ranges::stable_sort(points.begin() + 1, points.end(), std::greater(), figures);
  std::vector<Candidate> front;
  for (Candidate& point : std::span(points).subspan(1)) {
    const bool is_more_relevant = front.empty() || figures(point).second > figures(front.back()).second;
    if (is_more_relevant && figures(point).first > figures(points.front()).first)
      front.push_back(std::move(point));
  }
  points.resize(1);
  std::move(front.rbegin(), front.rend(), std::back_inserter(points));
}

// The points before the widest gaps in the secondary sum, as many as the front has room to fill.
std::vector<std::size_t> widest_gaps(const std::vector<Candidate>& points, const Split& split) {
  const auto sum_at = [&](std::size_t point) { return points[point].parts[choosing_part(split)].secondary; };
  std::vector<std::size_t> gaps(points.size() - 1);
  std::iota(gaps.begin(), gaps.end(), 0);
  std::ranges::stable_sort(gaps, std::greater(),
                           [&](std::size_t gap) { return std::abs(sum_at(gap + 1) - sum_at(gap)); });
  gaps.resize(std::min(gaps.size(), kMaxFrontPoints - points.size()));
  return gaps;
}

// Whether it is at least as good as sharing the traffic between the other two, for the same secondary sum.
bool reaches_line(const FrontPoint& point, const FrontPoint& from, const FrontPoint& to, const Split& split) {
  const std::size_t part = choosing_part(split);
  const FrontPoint::Figures& own = point.parts[part];
  const FrontPoint::Figures& first = from.parts[part];
  const FrontPoint::Figures& last = to.parts[part];
  const double share = (own.secondary - first.secondary) / (last.secondary - first.secondary);
  return own.fitness >= std::lerp(first.fitness, last.fitness, share);
}

// Searches at neighbouring rates often end at one point, which leaves room for the models halfway between
// others. Every point must have its answer.
void fill_gaps(std::vector<Candidate>& points, const Trainer& trainer, const Split& split, int threads) {
  for (const std::size_t gap : widest_gaps(points, split)) {
    const Candidate& from = points[gap];
    const Candidate& to = points[gap + 1];
    auto middle = measure_point(trainer.model_between(from.answer, to.answer, 0.5), split, threads);
    if (middle && reaches_line(*middle, from, to, split)) points.push_back({std::move(*middle), {}});
  }
  drop_dominated(points, split);
}

}  // namespace

std::vector<FrontPoint> trace_front(const Split& split, std::span<const std::unique_ptr<Trainer>> trainers,
                                    std::span<const Individual> champions,
                                    std::span<const Individual> refined, int threads) {
  const Trainer& first = *trainers[0];
  std::vector<Candidate> points;
  const auto add = [&](Model model, const Individual& answer = {}) {
    if (auto point = measure_point(std::move(model), split, threads))
      points.push_back({std::move(*point), answer});
  };
  Individual previous = first.as_chosen(champions[0]);
  add(first.model_from(champions[0]), previous);
  if (points.empty()) return {};
  for (const Individual& answer : refined) {
    if (first.is_usable(answer)) add(first.model_from(answer), answer);
  }
  for (std::size_t search = 1; search < trainers.size(); ++search) {
    if (!trainers[search]->is_usable(champions[search])) continue;
    Individual next = trainers[search]->as_chosen(champions[search]);
    for (int step = 1; step <= kStepsBetweenSearches; ++step) {
      const bool is_refined = (search - 1) * kStepsBetweenSearches + step <= refined.size();
      if (!is_refined)
        add(first.model_between(previous, next, static_cast<double>(step) / kStepsBetweenSearches));
    }
    previous = std::move(next);
  }
  drop_dominated(points, split);
  if (refined.size() + 1 == kMaxFrontPoints) fill_gaps(points, first, split, threads);
  return {std::make_move_iterator(points.begin()), std::make_move_iterator(points.end())};
}

std::size_t choose_point(const std::vector<FrontPoint>& front, const Split& split, double give_up) {
  const auto fitness_at = [&](std::size_t point) { return front[point].parts[choosing_part(split)].fitness; };
  std::size_t point = front.size() - 1;
  while (fitness_at(point) < fitness_at(0) - give_up) --point;
  return point;
}

}  // namespace Atoll::rank
