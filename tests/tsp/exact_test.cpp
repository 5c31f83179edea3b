// Proofs of one-way tours, against trying every order.
#include <algorithm>
#include <cmath>

#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tsp/exact/assignment.hpp"
#include "tsp/exact/branch_and_bound.hpp"
#include "tsp/exact/subtours.hpp"
#include "tsp/itinerary.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {
namespace {

// Cities 0 and 1 are close, and so are 2 and 3. The cheapest way between the pairs is 1 to 2 and 3 to 0.
Instance two_close_pairs() {
  return instance_from_matrix(4, {0, 1, 20, 20, 2, 0, 7, 20, 20, 20, 0, 3, 8, 20, 4, 0});
}

TEST(Proof, TheCheapestAssignmentIsPatchedIntoATour) {
  const Instance instance = two_close_pairs();
  const ArcCosts costs{TourSpec(instance)};
  Assigner assigner(costs);
  Assignment assignment(instance.size);
  for (int city = 0; city < instance.size; ++city)
    ASSERT_TRUE(assigner.assign(assignment, city, kLongestTour));
  EXPECT_EQ(assignment.bound, 10);
  EXPECT_EQ(subtours_of(assignment.successors), (Subtours{{0, 1}, {2, 3}}));

  const PatchedTour patched = patch_subtours(costs, assignment, kLongestTour).value_or(PatchedTour{});
  EXPECT_EQ(patched.cycle, (Tour{0, 1, 2, 3}));
  EXPECT_EQ(patched.length, 19);
  EXPECT_FALSE(patch_subtours(costs, assignment, 19));
}

TEST(Proof, FindsWhatTryingEveryOrderFinds) {
  constexpr int kCities = 8;
  for (int seed = 0; seed < 48; ++seed) {
    Instance instance = example(Kind::kOneWay, kCities, seed);
    for (double& distance : instance.matrix) {
      if (seed % 3 == 1) distance = std::ceil(distance / 300);  // many ties
      if (seed % 3 == 2 && distance > 800) distance = kNoRoad;
    }
    const TourSpec spec = spec_for(instance, seed);
    const Tour proven = proven_tour(spec).value_or(Tour());
    ASSERT_TRUE(std::ranges::is_permutation(proven, random_tour(kCities, 1))) << seed;
    EXPECT_FALSE(spec.violation_in(proven)) << seed;
    EXPECT_EQ(Itinerary(spec, proven).length(), Itinerary(spec, trivial_tour(spec).value_or(Tour())).length())
        << seed;
  }
}

TEST(Proof, LeavesSymmetricAndNearlySymmetricDistancesToEvolution) {
  Instance instance = example(Kind::kMatrix, 100, 1);
  EXPECT_FALSE(proven_tour(TourSpec(instance)));
  instance.matrix[1] += 1;
  EXPECT_FALSE(proven_tour(TourSpec(instance)));
}

}  // namespace
}  // namespace Atoll::tsp
