#include "rank/training/front.hpp"

#include <algorithm>

#include "rank/aim.hpp"
#include "rank/evaluation.hpp"

namespace Atoll::rank {
namespace {

std::size_t choosing_part(const Split& split) { return split.validates ? 1 : 0; }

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
void drop_dominated(std::vector<FrontPoint>& points, const Split& split) {
  const auto figures = [&](const FrontPoint& point) {
    const FrontPoint::Figures& own = point.parts[choosing_part(split)];
    return std::pair(split.data.train.aim.direction * own.secondary, own.fitness);
  };
  std::ranges::stable_sort(points.begin() + 1, points.end(), std::greater(), figures);
  std::vector<FrontPoint> front;
  for (FrontPoint& point : std::span(points).subspan(1)) {
    const bool is_more_relevant = front.empty() || figures(point).second > figures(front.back()).second;
    if (is_more_relevant && figures(point).first > figures(points.front()).first)
      front.push_back(std::move(point));
  }
  points.resize(1);
  std::move(front.rbegin(), front.rend(), std::back_inserter(points));
}

}  // namespace

std::vector<FrontPoint> trace_front(const Split& split, std::span<const std::unique_ptr<Trainer>> trainers,
                                    std::span<const Individual> champions,
                                    std::span<const Individual> refined, int threads) {
  std::vector<FrontPoint> points;
  const auto add = [&](Model model) {
    if (auto point = measure_point(std::move(model), split, threads)) points.push_back(std::move(*point));
  };
  add(trainers[0]->model_from(champions[0]));
  if (points.empty()) return {};
  for (const Individual& point : refined) {
    if (trainers[0]->is_usable(point)) add(trainers[0]->model_from(point));
  }
  Individual previous = trainers[0]->as_chosen(champions[0]);
  for (std::size_t search = 1; search < trainers.size(); ++search) {
    if (!trainers[search]->is_usable(champions[search])) continue;
    Individual next = trainers[search]->as_chosen(champions[search]);
    for (int step = 1; step <= kStepsBetweenSearches; ++step) {
      const bool is_refined = (search - 1) * kStepsBetweenSearches + step <= refined.size();
      if (!is_refined)
        add(trainers[0]->model_between(previous, next, static_cast<double>(step) / kStepsBetweenSearches));
    }
    previous = std::move(next);
  }
  drop_dominated(points, split);
  return points;
}

std::size_t choose_point(const std::vector<FrontPoint>& front, const Split& split, double give_up) {
  const auto fitness_at = [&](std::size_t point) { return front[point].parts[choosing_part(split)].fitness; };
  std::size_t point = front.size() - 1;
  while (fitness_at(point) < fitness_at(0) - give_up) --point;
  return point;
}

}  // namespace Atoll::rank
