#include "custom/search/method.hpp"

#include "custom/search/population.hpp"
#include "custom/search/portfolio.hpp"
#include "engine/evolution/cma_es.hpp"

namespace Atoll::custom {

std::unique_ptr<Method> choose_method(const Space& space, const Sizes& sizes) {
  // CMA-ES needs some evaluations for each of many numbers before it gains on single changes.
  constexpr std::int64_t kManyNumbers = 100;
  constexpr std::int64_t kEvaluationsToAdapt = 30;
  // Orders of so few items are as good as choices.
  constexpr std::int64_t kFewItems = 6;
  const std::int64_t numbers = std::ssize(space.numbers());
  const std::int64_t items = space.dimension() - numbers - std::ssize(space.choices());
  const bool suits_cma_es = sizes.objectives == 1 && numbers > 0 && numbers <= kMaxCmaDimension &&
                            items <= std::max(numbers, kFewItems) &&
                            (numbers <= kManyNumbers || sizes.horizon >= kEvaluationsToAdapt * numbers);
  if (suits_cma_es) return std::make_unique<Portfolio>(space, sizes);
  return std::make_unique<Population>(space, sizes);
}

// A larger generation keeps more workers busy, and a smaller one learns more from each evaluation. So it is
// small if the budget has room for few, and grows once the budget has room for all that a search can use.
int generation_for(const Space& space, int objectives, std::int64_t horizon) {
  constexpr std::int64_t kSmallest = 4;
  constexpr std::int64_t kUsual = 18;
  constexpr std::int64_t kLargest = 4096;
  constexpr std::int64_t kFewestGenerations = 14;
  constexpr std::int64_t kAmpleGenerationsPerDimension = 500;
  const std::int64_t ample = std::max<std::int64_t>(
      horizon / (kAmpleGenerationsPerDimension * space.dimension()),
      objectives > 1 && horizon > kUsual * kFewestGenerations ? front_population_for(horizon) : 0);
  return static_cast<int>(
      std::clamp(ample, std::clamp(horizon / kFewestGenerations, kSmallest, kUsual), kLargest));
}

}  // namespace Atoll::custom
