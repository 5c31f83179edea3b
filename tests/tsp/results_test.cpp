#include "tsp/app/results.hpp"

#include <gtest/gtest.h>

namespace Atoll::tsp {
namespace {

TEST(WritingBudget, FilesThatFitInTheOverrunCostTheSearchNothing) {
  EXPECT_EQ(budget_before_writing(60, 1'000'000, 1), 60);
  EXPECT_EQ(budget_before_writing(1, 13'509, 0.01), 1);
}

TEST(WritingBudget, ASlowPipeIsNoSignOfSlowWriting) { EXPECT_EQ(budget_before_writing(10, 30'000, 8), 10); }

TEST(WritingBudget, ALongRouteTakesTheRestFromTheSearch) {
  EXPECT_DOUBLE_EQ(budget_before_writing(10, 1'000'000, 0.5), 9.5);
  EXPECT_DOUBLE_EQ(budget_before_writing(60, 10'000'000, 4), 51.5);
  EXPECT_EQ(budget_before_writing(2, 10'000'000, 4), 0);
}

}  // namespace
}  // namespace Atoll::tsp
