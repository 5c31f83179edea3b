// Problems as people save them: each gives the clean file's result, or a message that names the cause.
#include <fmt/core.h>

#include <numeric>

#include "tests/common/testing.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/io/route_files.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll::tsp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Instance read(std::string_view text, const ReadOptions& options = {}) {
  return parse_instance(text, "in", options).instance;
}

Tour in_file_order(const Instance& instance) {
  Tour tour(instance.size);
  std::iota(tour.begin(), tour.end(), 0);
  return tour;
}

double length_in_file_order(const Instance& instance) {
  return static_cast<double>(Itinerary(Route(instance), in_file_order(instance)).length());
}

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
  EXPECT_REFUSED(read(two_cities("EUC_2D", "0 0", "1e30 0")), "tsp.distance=exact");
}

TEST(Tsplib, RoundingThatSwampsTheLegsIsPointedOut) {
  const std::string text = two_cities("EUC_2D", "0 0", "0.3 0");
  EXPECT_THAT(parse_instance(text, "in").warnings, ElementsAre(HasSubstr("tsp.distance=exact")));
  EXPECT_DOUBLE_EQ(length_in_file_order(read(text, {.exact = true})), 0.6);
}

TEST(Tsplib, ToursAreReadBackAndChecked) {
  Instance instance = read("x,y\n0,0\n3,0\n3,4\n");
  instance.name = "two\nlines";
  for (const bool open : {false, true}) {
    const TourFile again = parse_tour(format_tour({Route(instance, open), {2, 0, 1}}), "in", 3);
    EXPECT_THAT(again.tour, ElementsAre(2, 0, 1));
    EXPECT_EQ(again.open, open);
  }
  EXPECT_THAT(parse_tour("3 1 2 3", "in", 3).tour, ElementsAre(2, 0, 1));
  EXPECT_REFUSED(parse_tour("1 2 2", "in", 3), "visited twice");
  EXPECT_REFUSED(parse_tour("1 3", "in", 3), "city 2 is missing");
  EXPECT_REFUSED(parse_tour("1 2 4", "in", 3), "in:1");
}

TEST(Tables, OdditiesGiveTheCleanResult) {
  for (const char* const text : {
           "x,y\n0,0\n1.5,0\n1.5,2\n",
           "0 0\n1.5 0\n1.5 2",
           "1 0 0\n2 1.5 0\n3 1.5 2\n",
           "X\tY\r\n0\t0\r\n1.5\t0\r\n1.5\t2\r\n",
           "x;y\n0;0\n1,5;0\n1,5;2\n",
           "\"x\",\"y\"\n\"0\",\"0\"\n\"1,5\",\"0\"\n\"1,5\",\"2\"\n",
           "Deliveries of 3 May\n\nx,y\n0,0\n,\n\n1.5,0\n1.5,2\n",
           "# made by hand\n0,0\n1.5,0\n# last\n1.5,2\n",
           "weight,y,name,x\n7,0,a,0\n8,0,\"b, c\",1.5\n9,2,d,1.5\n",
           "name,x,y\na,0,0\nb,\u22121.5,0\nTotal,\u22121.5,2\n",
           ",0,1\n0,1,1\n1,2.5,1\n2,2.5,3\n",
           "Depots (x, y in km)\nname,x,y\na,0,0\nb,1.5,0\nc,1.5,2\n",
           "x,y,Size Z\n0,0,100\n1.5,0,1\n1.5,2,50\n",
           "size,OS Easting (m),Northing\n9,0,0\n7,1.5,0\n8,1.5,2\n",
           "size,x (east),y (north)\n9,0,0\n7,1.5,0\n8,1.5,2\n",
           "Fee x 2,Pos X,Pos Y,Pos Z\n9,0,0,0\n7,0,0,1.5\n8,2,0,1.5\n",
           "name,x,y\na,0,0\n\"# 2 Main St\",1.5,0\nc,1.5,2\n",
           "name,x,y\na,1.5,0\nb,0,2\nSummit,1.5,2\n",
           "x,y,z\n0,0,0\n0,0,1.5\n2,0,1.5\n",
       }) {
    EXPECT_DOUBLE_EQ(length_in_file_order(read(text)), 6) << text;
  }
}

TEST(Tables, LatitudeAndLongitudeGiveKilometres) {
  constexpr double kRoundTheOctant = 3 * 10'007.557;
  EXPECT_NEAR(length_in_file_order(read("Longitude,Latitude\n0,0\n90,0\n0,90\n")), kRoundTheOctant, 0.01);
  EXPECT_NEAR(length_in_file_order(read("0 0\n0 90\n90 0\n", {TableFormat::kGlobe})), kRoundTheOctant, 0.01);
  EXPECT_REFUSED(read("lat,lon\n0,0\n120,10\n"), "in:3");
}

TEST(Tables, MatricesComeWithOrWithoutLabels) {
  for (const char* const text :
       {"0,1,9\n5,0,2\n3,7,0\n", ",A,B,C\na,0,1,9\nb,5,0,2\nc,3,7,0\n", "0,1,2\n0,1,9\n5,0,2\n3,7,0\n",
        ",V1,V2,V3\n1,0,1,9\n2,5,0,2\n3,3,7,0\n", ",a,b,c\n0,0,1,9\n1,5,0,2\n2,3,7,0\n",
        "Travel times,2024\n,a,b,c\na,0,1,9\nb,5,0,2\nc,3,7,0\n", "a b c\n0 1 9\n5 0 2\n3 7 0\n",
        ";1;2;3\n1;-;1;9\n2;5;-;2\n3;3;7;-\n"}) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 1, 9, 5, 0, 2, 3, 7, 0)) << text;
  }
  EXPECT_THAT(read(",a,b,c\na,0,,\nb,1,0,\nc,2,3,0\n").matrix, ElementsAre(0, 1, 2, 1, 0, 3, 2, 3, 0));
}

TEST(Tables, ATriangleOfZerosIsPadding) {
  for (const char* const text : {"0,1,2\n0,0,3\n0,0,0\n", "0,0,0\n1,0,0\n2,3,0\n"}) {
    const ParseResult reading = parse_instance(text, "in");
    EXPECT_THAT(reading.instance.matrix, ElementsAre(0, 1, 2, 1, 0, 3, 2, 3, 0)) << text;
    EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("all zeros")));
  }
  EXPECT_THAT(read("0,1,2\n0,0,3\n0,4,0\n").matrix, ElementsAre(0, 1, 2, 0, 0, 3, 0, 4, 0));
}

TEST(Tables, NumbersMayLabelAMatrixWhateverItsDiagonal) {
  for (const char* const text :
       {",0,1,2\n0,0.0,5,6\n1,5,0.0,8\n2,6,8,0.0\n", ",7,3,9\n7,inf,5,6\n3,5,inf,8\n9,6,8,inf\n",
        ",Depot,1,2\nDepot,0.0,5,6\n1,5,0.0,8\n2,6,8,0.0\n", "-,5,6\n5,-,8\n6,8,-\n",
        "0.0,5,6\n5,0.0,8\n6,8,0.0\n"}) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 5, 6, 5, 0, 8, 6, 8, 0)) << text;
  }
}

TEST(Tables, ThousandsAreNeverTakenForDecimals) {
  const std::string text = "x,y\n0,0\n\"1,200\",900\n";
  EXPECT_REFUSED(read(text), "tsp.decimal");
  EXPECT_REFUSED(read("x;y\n0;0\n1.200;900\n"), "tsp.decimal");
  EXPECT_REFUSED(read("x;y\n0;0\n1.200,5;900\n"), "tsp.decimal");
  EXPECT_EQ(length_in_file_order(read(text, {.decimal_mark = '.'})), 3000);
  EXPECT_EQ(read(text, {.decimal_mark = ','}).points[1].x, 1.2);
  EXPECT_EQ(read("x;y\n-1.234.567,5;0\n", {.decimal_mark = ','}).points[0].x, -1234567.5);
  EXPECT_EQ(read("x,y\n1.200,3.400\n").points[0].x, 1.2);
}

TEST(Tables, OnlyCommentsAreSkipped) {
  EXPECT_EQ(read("name,x,y\na,0,0\n# b,9,9\n#gone\n#12 High St,3,4\n").names,
            (std::vector<std::string>{"a", "#12 High St"}));
  EXPECT_REFUSED(read("lat,lon,name\n51,0,a\n#N/A,#N/A,b\n"), "in:3");
  EXPECT_REFUSED(read("name,x,y\na,0,0\n#12 High St,,\n"), "in:3");
}

TEST(Tables, HeadingsTellTheGlobeFromThePlane) {
  const double expected = length_in_file_order(read("lat,lon\n52,13\n48,2\n"));
  for (const std::string header : {"GPSLongitude,GPSLatitude", "lon1,lat1", "Longitud,Latitud",
                                   "decimalLongitude,decimalLatitude", "Week,12,2024\nlng,lat"})
    EXPECT_EQ(length_in_file_order(read(header + "\n13,52\n2,48\n")), expected) << header;
  EXPECT_EQ(length_in_file_order(
                read("a_lat,a_lon,b_lat,b_lon\n52,13,0,0\n48,2,0,0\n", {.columns = "a_lon,a_lat"})),
            expected);
  EXPECT_REFUSED(read("name,demand,lat\na,5,52\nb,7,48\n"), "only one of latitude and longitude");
}

TEST(Tables, TotalsAreNoCities) {
  EXPECT_REFUSED(read("name,lat,lon\na,50,2\nb,53,4\nTotal,103,6\n"), "adds up");
  EXPECT_REFUSED(read("name,x,y\na,1,2\nb,3,4\n,4,6\n"), "adds up");
  EXPECT_REFUSED(read(",a,b,c,Total\na,0,5,6,11\nb,5,0,8,13\nc,6,8,0,14\nTotal,11,13,14,38\n"), "adds up");
}

TEST(Tables, AHugeEntryLeavesTheOthersTheirPrecision) {
  const Instance instance = read("0,0.001,1e14\n0.002,0,0.003\n0.004,0.005,0\n");
  const Metric metric = instance.metric();
  EXPECT_NEAR(static_cast<double>(metric(0, 1)) / metric.scale, 0.001, 1e-12);
  EXPECT_GT(metric(0, 2), 3 * metric(2, 1));
}

TEST(Tables, AmbiguitiesNameTheKeyThatSettlesThem) {
  EXPECT_REFUSED(read("0,5\n5,0\n"), "tsp.format");
  EXPECT_REFUSED(read(",5,6\n5,,8\n6,8,\n"), "labels or distances");
  EXPECT_REFUSED(read("4,1,2\n9,3,4\n7,5,6\n8,7,8\n"), "tsp.columns");
  EXPECT_REFUSED(read("east,north,Visited (Y/N),Fee x 2\n0,0,1,5\n3,4,0,7\n"), "tsp.columns");
  EXPECT_REFUSED(read("x,y,lat,lon\n1,2,3,4\n"), "tsp.columns");
  EXPECT_EQ(length_in_file_order(read("4,0,0\n9,3,4\n", {.columns = "2,3"})), 10);
}

TEST(Tables, ADoubtfulReadingComesWithAWarning) {
  const auto warnings = [](std::string_view text, const ReadOptions& options = {}) {
    return parse_instance(text, "in", options).warnings;
  };
  const std::string degrees = "52.52,13.40\n35.68,139.69\n";
  EXPECT_THAT(warnings("Breite,Laenge\n" + degrees), ElementsAre(HasSubstr("tsp.format=latlon")));
  EXPECT_THAT(warnings(degrees, {.columns = "2,1"}), ElementsAre(HasSubstr("tsp.format=latlon")));
  EXPECT_THAT(warnings("0,1\n500.5,3\n7,2\n"), ElementsAre(HasSubstr("line 1 is read as a city")));
  EXPECT_THAT(warnings("x,y\n0,0\n3,0\n3,4\n0,4\n6,8\n"), ElementsAre(HasSubstr("line 6 is read as a city")));
  for (const char* const text :
       {"x\ty\n1,200\t3,400\n", "x;y\n1.200;3.400\n", "\ta\tb\na\t0\t1,200\nb\t1,200\t0\n"})
    EXPECT_THAT(warnings(text), ElementsAre(HasSubstr("tsp.decimal"))) << text;
  EXPECT_THAT(warnings("x,y,z (m)\n0,0,7\n"), ElementsAre(HasSubstr("'z (m)' is not read as a coordinate")));
  EXPECT_THAT(warnings(degrees, {TableFormat::kPlane}), IsEmpty());
  for (const std::string& text : {"x,y\n" + degrees, "lat,lon\n" + degrees, degrees + "95.5,1.5\n"})
    EXPECT_THAT(warnings(text), IsEmpty()) << text;
  for (const char* const text : {"0.2,0.3\n0.9,0.1\n", "52,13\n35,139\n", "x,y\n0,1\n7,2\n",
                                 "0,0\n3,0\n0,4\n3,4\n", "x,y\n1.200,3.400\n"})
    EXPECT_THAT(warnings(text), IsEmpty()) << text;
}

TEST(Tables, FaultsAreNamedWithTheirLine) {
  EXPECT_REFUSED(read(""), "empty");
  EXPECT_REFUSED(read("x,y\n"), "no cities");
  EXPECT_REFUSED(read("lat,lon\n(1),2\n"), "in:2: column 1");
  EXPECT_REFUSED(read("name,x,y\na,1,2\nb,3,4\nTotal,4,6\n"), "in:4: this row adds up");
  EXPECT_REFUSED(read("Route 12 week 3\n0 0\n3 0\n3 4\n"), "in:1");
  EXPECT_REFUSED(read("x,y\n1,2\n3,\n"), "in:3");
  EXPECT_REFUSED(read("x,y\n1,2\n3,inf\n"), "in:3");
  EXPECT_REFUSED(read("x,y\n1,2\n3,5,4,5\n"), "in:3");
  EXPECT_REFUSED(read("x;y\n1.234;2\n3,5;4\n"), "decimal mark");
  EXPECT_REFUSED(read("name,x,y\n\"a,1,2\nb,3,4\n"), "never closed");
  EXPECT_REFUSED(read("0,1,2\n1,0,-3\n2,3,0\n"), "negative");
  EXPECT_REFUSED(read(",a,b,c\na,0,1,2\nc,2,3,0\nb,1,0,3\n"), "labels differ");
}

TEST(Routes, ImpossibleFixedEdgesAreRefused) {
  Instance instance = read("x,y\n0,0\n1,0\n2,1\n3,5\n4,2\n");
  instance.fixed_edges = {{0, 1}, {0, 2}, {0, 3}};
  EXPECT_THROW(static_cast<void>(Route(instance)), InputError);
  instance.fixed_edges = {{0, 1}, {1, 2}, {2, 0}};
  EXPECT_THROW(static_cast<void>(Route(instance)), InputError);
}

TEST(Routes, NamesStayTextInASpreadsheet) {
  const Instance instance = read("name,x,y\n=1+1,0,0\n\"a,\"\"b\"\"\",3,4\n");
  EXPECT_EQ(
      route_csv({Route(instance), {0, 1}}),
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
  EXPECT_EQ(route_csv({Route(instance, true), in_file_order(instance)}, 3), expected);
}

TEST(Routes, ALineIsCutAtTheAntimeridian) {
  const Instance instance = read("lat,lon\n0,170\n10,-170\n");
  EXPECT_THAT(route_geojson({Route(instance, true), {0, 1}}),
              HasSubstr("[[[170.0,0.0],[180.0,5.0]],[[-180.0,5.0],[-170.0,10.0]]]"));
}

}  // namespace
}  // namespace Atoll::tsp
