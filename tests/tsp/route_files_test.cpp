// Tours and routes, read and written.
#include "tsp/io/route_files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "io/json.hpp"
#include "tests/tsp/reading.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll::tsp {
namespace {

std::string route_csv(const Itinerary& itinerary, int threads = 1, std::span<const ExtraColumn> extra = {}) {
  std::string csv;
  write_route_csv(itinerary, extra, threads, [&](std::string_view text) { csv += text; });
  return csv;
}

std::string route_geojson(const Itinerary& itinerary) {
  std::string json;
  write_route_geojson(itinerary, 1, [&](std::string_view text) { json += text; });
  return json;
}

TEST(TourFiles, ToursAreReadBackAndChecked) {
  Instance instance = read("x,y\n0,0\n3,0\n3,4\n");
  instance.name = "two\nlines";
  for (const bool open : {false, true}) {
    const TourFile again = parse_tour(format_tour({TourSpec(instance, open), {2, 0, 1}}), "in", 3);
    EXPECT_THAT(again.tour, ElementsAre(2, 0, 1));
    EXPECT_EQ(again.open, open);
  }
  EXPECT_THAT(parse_tour("3 1 2 3", "in", 3).tour, ElementsAre(2, 0, 1));
  EXPECT_REFUSED(parse_tour("1 2 2", "in", 3), "visited twice");
  EXPECT_REFUSED(parse_tour("1 3", "in", 3), "city 2 is missing");
  EXPECT_REFUSED(parse_tour("1 2 4", "in", 3), "in:1");
}

TEST(TourFiles, OtherProgramsToursAreRead) {
  for (const char* const text :
       {"2 0 3 1", "[2, 0, 3, 1, 2]", "4\n2 0 3\n1\n", "4\n3 1 4 2\n", "2.0e+00\n0\n3\n1\n",
        "4 4\n2 0 17\n0 3 5\n3 1 4\n1 2 9\n", "TOUR_SECTION\n2\n0\n3\n1\n-1\n"}) {
    EXPECT_THAT(parse_tour(text, "in", 4).tour, ElementsAre(2, 0, 3, 1)) << text;
  }
  EXPECT_THAT(parse_tour("4 1 2 3 4", "in", 4).tour, ElementsAre(3, 0, 1, 2));
  EXPECT_REFUSED(parse_tour("4 4\n2 0 17\n3 1 4\n0 3 5\n1 2 9\n", "in", 4), "in:3: this edge does not begin");
  EXPECT_REFUSED(parse_tour("0 1 2 4", "in", 4), "they run from 0 to 3");
  EXPECT_REFUSED(parse_tour("1 2.5 3 4", "in", 4), "there is no city 2.5");
}

TEST(TourFiles, ARouteTableIsATour) {
  const ParseResult input = parse("name,city,x,y\na,Oslo,0,0\nb,Rome,3,0\nc,Bern,3,4\n");
  for (const bool open : {false, true}) {
    const TourSpec spec(input.instance, open);
    const TourFile again = parse_tour(route_csv({spec, {2, 0, 1}}, 1, input.extra_columns), "in", 3);
    EXPECT_THAT(again.tour, ElementsAre(2, 0, 1));
    EXPECT_EQ(again.open, open);
  }
  EXPECT_REFUSED(parse_tour("order;city\n2;1\n1;3\n3;2\n", "in", 3),
                 "in:3: the column `order` does not rise");
}

TEST(Routes, OtherColumnsAreCarriedAlongAsText) {
  const ParseResult input =
      parse(",Order,name,x,y,@note,fee\n0,007,a,0,0,\"1 High St, York\",-2.5\n1,8,b,3,4,=A1,-2+A1\n");
  EXPECT_EQ(route_csv({TourSpec(input.instance, true), {1, 0}}, 1, input.extra_columns),
            "order,city,name,x,y,leg,total,input Order,'@note,fee\n"
            "1,2,b,3,4,0,0,8,'=A1,'-2+A1\n"
            "2,1,a,0,0,5,5,007,\"1 High St, York\",-2.5\n");
}

TEST(Routes, ImpossibleFixedEdgesAreRefused) {
  Instance instance = read("x,y\n0,0\n1,0\n2,1\n3,5\n4,2\n");
  instance.fixed_edges = {{0, 1}, {0, 2}, {0, 3}};
  EXPECT_THROW(static_cast<void>(TourSpec(instance)), InputError);
  instance.fixed_edges = {{0, 1}, {1, 2}, {2, 0}};
  EXPECT_THROW(static_cast<void>(TourSpec(instance)), InputError);
}

TEST(Routes, NamesStayTextInASpreadsheet) {
  const Instance instance = read("name,x,y\n=1+1,0,0\n\"a,\"\"b\"\"\",3,4\n");
  EXPECT_EQ(
      route_csv({TourSpec(instance), {0, 1}}),
      "order,city,name,x,y,leg,total\n1,1,'=1+1,0,0,0,0\n2,2,\"a,\"\"b\"\"\",3,4,5,5\n3,1,'=1+1,0,0,5,10\n");
}

TEST(Routes, ALongRouteListsEveryStopInOrder) {
  constexpr int kCities = 10'000;
  std::string points = "x,y\n";
  std::string expected = "order,city,name,x,y,leg,total\n";
  for (int city = 0; city < kCities; ++city) {
    points += fmt::format("{},0\n", city);
    expected += fmt::format("{0},{0},{0},{1},0,{2},{1}\n", city + 1, city, std::min(city, 1));
  }
  const Instance instance = read(points);
  EXPECT_EQ(route_csv({TourSpec(instance, true), in_file_order(instance)}, 3), expected);
}

TEST(Routes, GeoJsonHoldsTheLineAndEveryStop) {
  const Instance instance = read("name,lat,lon\n\"a \"\"b\"\"\",0.5,350\nÅ,-2,0.00001\n");
  const Json features = Json::parse(route_geojson({TourSpec(instance), {1, 0}})).at("features");
  ASSERT_EQ(features.size(), 3);
  EXPECT_EQ(features[0]["geometry"]["coordinates"], Json::parse("[[1e-5, -2], [-10, 0.5], [1e-5, -2]]"));
  EXPECT_EQ(features[1]["properties"], (Json{{"order", 1}, {"city", 2}, {"name", "Å"}}));
  EXPECT_EQ(features[2]["properties"]["name"], "a \"b\"");
}

TEST(Routes, ALineIsCutAtTheAntimeridian) {
  const Instance instance = read("lat,lon\n0,170\n10,-170\n");
  EXPECT_THAT(route_geojson({TourSpec(instance, true), {0, 1}}),
              HasSubstr("[[[170.0,0.0],[180.0,5.0]],[[-180.0,5.0],[-170.0,10.0]]]"));
}

}  // namespace
}  // namespace Atoll::tsp
