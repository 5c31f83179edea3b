#include "custom/search/variation.hpp"

#include <algorithm>
#include <cmath>

#include "engine/evolution/normal.hpp"
#include "engine/evolution/permutation.hpp"

namespace Atoll::custom {
namespace {

// Of simulated binary crossover, as NSGA-II has it: the higher, the nearer a child lies to a parent.
constexpr double kCrossoverIndex = 15;
// A mutation's step is a fraction of the range, which is halved up to this many times, and more often a few.
constexpr double kLargestStep = 0.4;
constexpr double kMostHalvings = 12;
constexpr double kFurtherMutationChance = 0.33;
constexpr double kMutationAfterCrossover = 0.5;
// A move along the difference of two points is shortened likewise.
constexpr double kMostDifferenceHalvings = 4;
// In items.
constexpr double kLongestShift = 3;

void mutate_number(const NumberAxis& axis, double& value, Random& random) {
  const double halvings = kMostHalvings * std::pow(random.unit(), 2);
  const double step = kLargestStep * std::exp2(-halvings) * standard_normal(random);
  const double least = std::copysign(std::max(std::abs(step), axis.step_at(value)), step);
  const double moved = axis.value_at(axis.fraction_of(value) + least);
  value = moved != value ? moved : axis.value_at(axis.fraction_of(value) - least);
}

void mutate(const Space& space, Point& point, Random& random) {
  const auto numbers = static_cast<int>(space.numbers().size());
  const int axes = numbers + static_cast<int>(space.choices().size());
  if (axes == 0) return;
  do {
    if (const int index = random.below(axes); index < numbers) {
      mutate_number(space.numbers()[index], point[space.numbers()[index].at], random);
    } else {
      const ChoiceAxis& axis = space.choices()[index - numbers];
      point[axis.at] = axis.other_than(point[axis.at], random);
    }
  } while (random.chance(kFurtherMutationChance));
}

// The father's order within a segment replaces the mother's order of the same items.
void cross_orders(const OrderAxis& axis, const Point& father, Point& child, Random& random) {
  const auto [begin, end] = random_segment(axis.items, random);
  const std::vector<int> own(child.begin() + axis.at, child.begin() + axis.at + axis.items);
  std::vector<bool> is_moved(axis.items);
  for (int place = begin; place < end; ++place) is_moved[own[place]] = true;
  std::copy_if(father.begin() + axis.at, father.begin() + axis.at + axis.items,
               child.begin() + axis.at + begin,
               [&](double item) { return is_moved[static_cast<std::size_t>(item)]; });
}

void cross(const Space& space, const Point& father, Point& child, Random& random) {
  for (const NumberAxis& axis : space.numbers()) {
    if (child[axis.at] == father[axis.at] || random.chance(0.5)) continue;
    const double own = axis.fraction_of(child[axis.at]);
    const double other = axis.fraction_of(father[axis.at]);
    const double draw = random.unit();
    const double spread = std::pow(draw < 0.5 ? 2 * draw : 0.5 / (1 - draw), 1 / (kCrossoverIndex + 1));
    child[axis.at] =
        axis.value_at((own + other + (random.chance(0.5) ? spread : -spread) * (own - other)) / 2);
  }
  for (const ChoiceAxis& axis : space.choices()) {
    if (random.chance(0.5)) child[axis.at] = father[axis.at];
  }
  for (const OrderAxis& axis : space.orders()) cross_orders(axis, father, child, random);
}

void move_along(const Space& space, const Parents& parents, Point& child, Random& random) {
  const double length = std::exp2(-kMostDifferenceHalvings * random.unit());
  for (const NumberAxis& axis : space.numbers()) {
    const double difference =
        axis.fraction_of(parents.father[axis.at]) - axis.fraction_of(parents.bystander[axis.at]);
    if (difference != 0)
      child[axis.at] = axis.value_at(axis.fraction_of(child[axis.at]) + length * difference);
  }
}

void reorder(const Space& space, Operator chosen, Point& point, Random& random) {
  const OrderAxis& axis = space.orders()[random.below(static_cast<int>(space.orders().size()))];
  const int one = random.below(axis.items);
  const int other = (one + 1 + random.below(axis.items - 1)) % axis.items;
  const auto first = point.begin() + axis.at + std::min(one, other);
  const auto last = point.begin() + axis.at + std::max(one, other);
  if (chosen == Operator::kSwap) return std::iter_swap(first, last);
  if (chosen == Operator::kInversion) return std::reverse(first, last + 1);
  const auto moved = std::min<std::ptrdiff_t>(
      1 + static_cast<int>(kLongestShift * std::pow(random.unit(), 2)), last - first);
  std::rotate(first, one < other ? first + moved : last + 1 - moved, last + 1);
}

}  // namespace

std::vector<Operator> operators_for(const Space& space) {
  std::vector operators{Operator::kCrossover};
  if (!space.numbers().empty() || !space.choices().empty()) operators.push_back(Operator::kMutation);
  if (!space.numbers().empty()) operators.push_back(Operator::kDifference);
  if (!space.orders().empty())
    operators.insert(operators.end(), {Operator::kInversion, Operator::kSwap, Operator::kShift});
  return operators;
}

Point vary(const Space& space, Operator chosen, const Parents& parents, Random& random) {
  Point child = parents.mother;
  switch (chosen) {
    case Operator::kCrossover:
      cross(space, parents.father, child, random);
      if (random.chance(kMutationAfterCrossover)) mutate(space, child, random);
      break;
    case Operator::kMutation:
      mutate(space, child, random);
      break;
    case Operator::kDifference:
      move_along(space, parents, child, random);
      break;
    default:
      reorder(space, chosen, child, random);
  }
  return child;
}

}  // namespace Atoll::custom
