#include "custom/search/choice_odds.hpp"

#include <cmath>

namespace Atoll::custom {
namespace {

// The share of samples in which some choice is drawn evenly, so that no value is ever ruled out.
constexpr double kExploration = 0.25;
constexpr double kOddsRate = 0.3;

}  // namespace

ChoiceOdds::ChoiceOdds(const Space& space, const Point& favourite, double lead) : axes_(space.choices()) {
  for (const ChoiceAxis& axis : axes_)
    odds_.emplace_back(axis.count, (1 - lead) / axis.count)[static_cast<std::size_t>(favourite[axis.at])] +=
        lead;
}

void ChoiceOdds::draw(Point& point, Random& random) const {
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const ChoiceAxis& axis = axes_[index];
    int value = 0;
    if (random.chance(kExploration / static_cast<double>(axes_.size()))) {
      value = random.below(axis.count);
    } else {
      for (double rest = random.unit() - odds_[index][0]; rest >= 0 && value + 1 < axis.count;)
        rest -= odds_[index][++value];
    }
    point[axis.at] = value;
  }
}

void ChoiceOdds::update(std::span<const Candidate> samples, std::span<const int> ranking) {
  // The weights fall evenly over the better half, and sum to the rate.
  const std::size_t parents = ranking.size() / 2;
  const double rate = kOddsRate / std::sqrt(static_cast<double>(axes_.size()));
  const double unit = 2 * rate / static_cast<double>(parents * (parents + 1));
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    for (double& odds : odds_[index]) odds *= 1 - rate;
    for (std::size_t rank = 0; rank < parents; ++rank) {
      const double value = samples[ranking[rank]].point[axes_[index].at];
      odds_[index][static_cast<std::size_t>(value)] += unit * static_cast<double>(parents - rank);
    }
  }
}

}  // namespace Atoll::custom
