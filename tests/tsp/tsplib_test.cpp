// TSPLIB's problems, as the specification and other programs write them.
#include <fmt/core.h>

#include <cmath>

#include "tests/tsp/reading.hpp"

namespace Atoll::tsp {
namespace {

std::string tsplib(std::string_view type, int cities, std::string_view rest) {
  return fmt::format("NAME : t\nTYPE : TSP\nDIMENSION : {}\nEDGE_WEIGHT_TYPE : {}\n{}\nEOF\n", cities, type,
                     rest);
}

std::string two_cities(std::string_view type, std::string_view first, std::string_view second) {
  return tsplib(type, 2, fmt::format("NODE_COORD_SECTION\n1 {}\n2 {}", first, second));
}

TEST(Tsplib, EachDistanceRoundsInItsOwnWay) {
  const auto leg = [](std::string_view type, std::string_view first, std::string_view second) {
    return length_in_file_order(read(two_cities(type, first, second))) / 2;
  };
  EXPECT_EQ(leg("EUC_2D", "0 0", "1.5 2"), 3);
  EXPECT_EQ(leg("EUC_2D", "0 0", "1 1"), 1);
  EXPECT_EQ(leg("CEIL_2D", "0 0", "1 1"), 2);
  EXPECT_EQ(leg("CEIL_2D", "0 0", "3 4"), 5);
  EXPECT_EQ(leg("EUC_3D", "0 0 0", "2 3 6"), 7);
  EXPECT_EQ(leg("ATT", "0 0", "10 0"), 4);
  EXPECT_EQ(leg("MAN_2D", "0 0", "1.3 1.3"), 3);
  EXPECT_EQ(leg("MAN_3D", "0 0 0", "1 -2 3"), 6);
  EXPECT_EQ(leg("MAX_2D", "0 0", "1.3 -2.6"), 3);
  EXPECT_EQ(leg("MAX_3D", "0 0 0", "1 2 9"), 9);
  EXPECT_EQ(leg("GEO", "0 0", "0 1.30"), 167);  // a degree and a half of the equator
  EXPECT_EQ(leg("GEOM", "0 0", "0 1.5"), 166'986);
  EXPECT_EQ(leg("EUC_2D", "0 0", "3e12 4e12"), 5e12);
}

TEST(Tsplib, EveryLayoutGivesTheSameMatrix) {
  const std::vector<double> matrix{0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0};
  const std::vector<std::pair<std::string, std::string>> layouts{
      {"FULL_MATRIX", "9 1 2 3 1 9 4 5 2 4 9 6 3 5 6 9"},
      {"UPPER_ROW", "1 2 3 4 5 6"},
      {"LOWER_COL", "1 2 3 4 5 6"},
      {"LOWER_ROW", "1 2 4 3 5 6"},
      {"UPPER_COL", "1 2 4 3 5 6"},
      {"UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"},
      {"LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"},
      {"LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"},
      {"UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"}};
  for (const auto& [layout, weights] : layouts) {
    const std::string rest = fmt::format("EDGE_WEIGHT_FORMAT : {}\nEDGE_WEIGHT_SECTION\n{}", layout, weights);
    EXPECT_EQ(read(tsplib("EXPLICIT", 4, rest)).matrix, matrix) << layout;
  }
}

TEST(Tsplib, LooseSpellingIsRead) {
  const Instance instance = read(
      "name: x\r\ndimension:3\r\n\r\nedge_weight_type  euc_2d \r\nnode_coord_section\r\n 3\t0 4\r\n1 0 "
      "0\r\n2 3.0e0 0");
  EXPECT_EQ(length_in_file_order(instance), 12);
}

TEST(Tsplib, FaultsAreNamedWithTheirLine) {
  EXPECT_REFUSED(read(two_cities("EUC_2D", "0 0", "nan 1")), "in:7");
  EXPECT_REFUSED(read(two_cities("EUC_2D", "0 0", "1")), "holds 5 numbers where 2 cities need 6");
  EXPECT_REFUSED(read(two_cities("XRAY1", "0 0", "1 1")), "not supported");
  EXPECT_REFUSED(read(tsplib("EUC_2D", 2, "NODE_COORD_SECTION\n1 0 0\n1 1 1")), "listed twice");
  EXPECT_REFUSED(read(tsplib("EUC_2D", 2'000'000'000, "NODE_COORD_SECTION\n1 0 0")), "the limits are");
  EXPECT_REFUSED(read(tsplib("EUC_2D", 2'000'000, "NODE_COORD_SECTION\n1 0 0")), "correct DIMENSION");
  EXPECT_REFUSED(checked(two_cities("EUC_2D", "0 0", "1e30 0")), "tsp.distance=exact");
}

TEST(Tsplib, RoundingThatSwampsTheLegsIsRefused) {
  const std::string text = two_cities("EUC_2D", "0 0", "0.3 0");
  EXPECT_REFUSED(checked(text), "tsp.distance=exact");
  EXPECT_DOUBLE_EQ(length_in_file_order(read(text, {.exact = true})), 0.6);
}

TEST(Tsplib, WholeCoordinatesAreMeantForRounding) {
  const auto grid = [](double spacing) {
    std::string nodes = "NODE_COORD_SECTION";
    for (int node = 0; node < 25; ++node)
      nodes += fmt::format("\n{} {} {}", node + 1, node % 5 * spacing, std::floor(node / 5.0) * spacing);
    return tsplib("EUC_2D", 25, nodes);
  };
  EXPECT_REFUSED(checked(grid(0.7)), "tsp.distance=exact");
  EXPECT_NO_THROW(checked(grid(0.7), {.exact = true}));
  EXPECT_NO_THROW(checked(grid(1)));
}

TEST(Tsplib, NodesMayBeNumberedFromZero) {
  const ParseResult result =
      parse(tsplib("EUC_2D", 3, "NODE_COORD_SECTION:\n2 3 4\n0 0 0\n1 3 0\nFIXED_EDGES_SECTION\n0 2\n-1"));
  EXPECT_EQ(length_in_file_order(result.instance), 12);
  EXPECT_EQ(result.instance.points[2].y, 4);
  EXPECT_THAT(result.instance.fixed_edges, ElementsAre(Edge(0, 2)));
  EXPECT_THAT(result.as, HasSubstr("from 0"));
  EXPECT_REFUSED(read(tsplib("EUC_2D", 2, "NODE_COORD_SECTION\n0 0 0\n2 3 0")), "they run from 0 to 1");
}

}  // namespace
}  // namespace Atoll::tsp
