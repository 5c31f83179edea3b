// Files of several pieces, which threads read side by side.
#include <fmt/core.h>

#include <functional>

#include "io/pieces.hpp"
#include "tests/tsp/reading.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kManyCities = 60'000;
constexpr int kThreads = 3;

// A text for each number from 1.
std::string joined(const std::function<std::string(int)>& text_of) {
  std::string text;
  for (int number = 1; number <= kManyCities; ++number) text += text_of(number);
  EXPECT_GT(split_at_lines(text).size(), 2);
  return text;
}

std::string tsplib_with(const std::string& nodes) {
  return fmt::format("DIMENSION: {}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{}", kManyCities, nodes);
}

void expect_city_n_at_n_and_minus_n(const Instance& instance) {
  ASSERT_EQ(instance.size, kManyCities);
  for (int city = 0; city < kManyCities; ++city) {
    ASSERT_EQ(instance.points[city].x, city + 1);
    ASSERT_EQ(instance.points[city].y, -city - 1);
  }
}

TEST(LargeFiles, TsplibRecordsMayComeInAnyOrderAndBreakAnywhere) {
  const std::string in_order = joined([](int n) { return fmt::format("{0} {0} -{0}\n", n); });
  const std::string broken = joined([](int n) { return fmt::format("{0}\n{0} -{0} ", kManyCities + 1 - n); });
  const std::string from_0 =
      joined([](int n) { return fmt::format("{0} {1} -{1}\n", kManyCities - n, kManyCities + 1 - n); });
  for (const std::string& nodes : {in_order, broken, from_0})
    expect_city_n_at_n_and_minus_n(read(tsplib_with(nodes), {.threads = kThreads}));
}

TEST(LargeFiles, TsplibNamesTheFirstFaultAndItsLine) {
  const auto with_fault = [](const char* line) {
    return tsplib_with(
        joined([&](int n) { return n % 25'000 == 0 ? line : fmt::format("{0} {0} -{0}\n", n); }));
  };
  EXPECT_REFUSED(read(with_fault("7 1 1\n"), {.threads = kThreads}), "in:25003: city 7 is listed twice");
  EXPECT_REFUSED(read(with_fault("7 1 x\n"), {.threads = kThreads}), "in:25003: a coordinate must be");
}

TEST(LargeFiles, TsplibGoesOnAfterALongSection) {
  const std::string nodes = tsplib_with(joined([](int n) { return fmt::format("{0} {0} -{0}\n", n); }));
  const Instance instance = read(nodes + "FIXED_EDGES_SECTION\n1 9\n-1\nEOF\n" + nodes);
  expect_city_n_at_n_and_minus_n(instance);
  EXPECT_THAT(instance.fixed_edges, ::testing::ElementsAre(Edge(0, 8)));
  EXPECT_REFUSED(read(nodes + "DIMENSION: 3\n"), "in:60004: DIMENSION was already given on line 1");
}

TEST(LargeFiles, QuotedCellsMayHoldLineEndsWherePiecesMeet) {
  for (const int first_with_line_ends : {1, kManyCities / 2, kManyCities + 1}) {
    const auto name = [&](int n) { return n < first_with_line_ends ? "a" : "a\n1,2,3\n4,5,6\nb"; };
    const std::string rows = joined([&](int n) { return fmt::format("{0},-{0},\"\"\"{1}\"\n", n, name(n)); });
    const Instance instance = read("x,y,name\n" + rows, {.threads = kThreads});
    expect_city_n_at_n_and_minus_n(instance);
    for (int city = 0; city < kManyCities; ++city)
      ASSERT_EQ(instance.names[city], '"' + std::string(name(city + 1)));
  }
}

TEST(LargeFiles, ATableNamesTheFirstFaultAndItsLine) {
  const auto with_fault = [](const char* line, int period) {
    return "x,y\n" +
           joined([&](int n) { return n % period == 0 ? line : fmt::format("{0},-{0}\n\n# note\n", n); });
  };
  EXPECT_REFUSED(read(with_fault("1,x\n", 25'000), {.threads = kThreads}), "in:74999: column 2 holds 'x'");
  EXPECT_REFUSED(read(with_fault("1,\"2\n", 50'000), {.threads = kThreads}),
                 "in:149999: a quote is never closed");
}

TEST(LargeFiles, ALateCellSettlesTheDecimalMarkForAllThreads) {
  const std::string rows = "x;y\n" + joined([](int) { return "1.234;900\n"; });
  EXPECT_REFUSED(read(rows, {.threads = kThreads}), "in:2: the point in '1.234'");
  EXPECT_EQ(read(rows + "0.5;1\n", {.threads = kThreads}).points.front().x, 1.234);
  EXPECT_EQ(read(rows + "1.234.567;1\n", {.threads = kThreads}).points.front().x, 1234);
}

}  // namespace
}  // namespace Atoll::tsp
