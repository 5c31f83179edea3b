// Instances in JSON, GeoJSON and .npy.
#include <fmt/core.h>

#include "tests/tsp/reading.hpp"

namespace Atoll::tsp {
namespace {

std::string npy(std::string_view type, bool fortran_order, std::string_view shape, std::string_view data) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type,
                                         fortran_order ? "True" : "False", shape);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(data);
}

template <class T>
std::string bytes(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

TEST(Npy, AnyNumericTypeAndOrderGivesThePoints) {
  for (const std::string& file :
       {npy("<f8", false, "(3, 2)", bytes<double>({0, 0, 3, 0, 3, 4})),
        npy("<f4", true, "(3, 2)", bytes<float>({0, 3, 3, 0, 0, 4})),
        npy("<i8", false, "(3, 2)", bytes<std::int64_t>({0, 0, -3, 0, -3, 4})),
        npy(">u2", false, "(3, 2)", bytes<char>({0, 0, 0, 0, 0, 3, 0, 0, 0, 3, 0, 4})),
        npy("|u1", false, "(3, 3)", bytes<char>({1, 0, 0, 1, 3, 0, 1, 3, 4}))}) {
    EXPECT_EQ(length_in_file_order(read(file)), 12) << file;
  }
}

TEST(Npy, ASquareArrayIsAMatrix) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT(read(npy("<f8", true, "(3, 3)", bytes<double>({0, 5, 3, 1, 0, 7, nan, 2, 0}))).matrix,
              ElementsAre(0, 1, kNoRoad, 5, 0, 2, 3, 7, 0));
}

TEST(Json, ListsThatMeanSomethingElseArePointedOut) {
  EXPECT_REFUSED(checked("[[1,5,7],[2,9,3],[3,4,4],[4,8,8]]"), "only numbers the rows");
  EXPECT_REFUSED(read(R"({"columns":["b","a","c"],"index":["a","b","c"],"data":[[1,0,2],[0,1,3],[3,2,0]]})"),
                 "another order");
  EXPECT_REFUSED(read(R"({"type":"LineString","coordinates":[[8.2,50.5],[8.4,50.1],[8.7,50.3]]})"),
                 "no points");
}

TEST(Npy, FaultsAreNamed) {
  EXPECT_REFUSED(read(npy("<f8", false, "(3, 2)", bytes<double>({1, 2}))), "cut short");
  EXPECT_REFUSED(read(npy("<f8", false, "(4294967296, 4294967296)", "")), "cut short");
  EXPECT_REFUSED(read(npy("|O", false, "(3, 2)", "")), "astype(float)");
  EXPECT_REFUSED(read(npy("|u1", false, "(1, 2, 2)", "abcd")), "has the shape (1, 2, 2)");
  EXPECT_REFUSED(read(npy("<f4", false, "(1, 2)", bytes({1.0F, std::numeric_limits<float>::quiet_NaN()}))),
                 "row 1: nan");
}

TEST(Json, ANestedListIsAMatrixOrPoints) {
  for (const char* const text :
       {"[[0,1,null],[5,0,2],[3,7,0]]",
        R"({"code": "Ok", "durations": [[0,1,null],[5,0,2],[3,7,0]], "sources": [{}]})"}) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 1, kNoRoad, 5, 0, 2, 3, 7, 0)) << text;
  }
  EXPECT_EQ(length_in_file_order(read("\xEF\xBB\xBF [\n [0, 0], [3, 0], [3, 4]]")), 12);
  EXPECT_EQ(read("[Depots]\nx,y\n0,0\n").size, 1);
}

TEST(Json, OneOfSeveralListsMustBeChosen) {
  const char* const text = R"({"distances": [[0,8],[9,0]], "durations": [[0,1],[2,0]]})";
  EXPECT_REFUSED(read(text), "tsp.columns=distances or tsp.columns=durations");
  EXPECT_THAT(read(text, {TableFormat::kMatrix, "durations"}).matrix, ElementsAre(0, 1, 2, 0));
}

TEST(Json, FaultsAreNamed) {
  EXPECT_REFUSED(read("[[0,1],[2"), "parse error at line 1");
  EXPECT_REFUSED(read("[[0,1],[2]]"), "row 2 is not a list of 2");
  EXPECT_REFUSED(read(R"([[0,"a"]])"), "row 1 holds");
  EXPECT_REFUSED(read("[[0,1,1],[1,0,-1],[1,1,0]]"), "row 2: the distance -1 is negative");
  EXPECT_REFUSED(read(R"({"code": "InvalidQuery"})"), "holds no points or distances");
  EXPECT_REFUSED(read(R"({"d": [[0]], "sources": [{"location": [1]}], "destinations": [{"location": [2]}]})"),
                 "sources and destinations differ");
  EXPECT_REFUSED(read(std::string(1000, '[')), "nested too deeply");
}

std::string collection(std::string_view more_features) {
  return fmt::format(R"({{"type": "FeatureCollection", "features": [
      {{"type": "Feature", "properties": {{"name": "Berlin", "load": 3}},
        "geometry": {{"type": "Point", "coordinates": [13.4, 52.5, 30]}}}},
      {{"type": "Feature", "properties": null, "geometry": {{"type": "MultiPoint", "coordinates": [[2.35, 48.9]]}}}}
      {}]}})",
                     more_features);
}

TEST(GeoJson, PointsAreStopsAndPropertiesTheirColumns) {
  const ParseResult result = parse(collection(""));
  EXPECT_EQ(result.instance.fingerprint(), read("lat,lon\n52.5,13.4\n48.9,2.35\n").fingerprint());
  EXPECT_THAT(result.instance.names, ElementsAre("Berlin", ""));
  EXPECT_THAT(result.extra_columns, ElementsAre(testing::FieldsAre("load", ElementsAre("3", ""))));
}

TEST(GeoJson, WhatIsNoStopIsPointedOut) {
  EXPECT_THAT(parse(collection(R"(, {"geometry": {"type": "LineString"}})")).as,
              HasSubstr("1 of its 3 features that are not points"));
  EXPECT_REFUSED(read(collection(R"(, {"geometry": {"type": "Polygon"}})")), "feature 3 is no point");
  EXPECT_REFUSED(read(collection(R"(, {"geometry": null})")), "feature 3 has no geometry");
  const std::string projected = collection(R"(, {"geometry": {"type": "Point", "coordinates": [4e5, 5e6]}})");
  EXPECT_REFUSED(read(projected), "tsp.format=xy");
  EXPECT_EQ(read(projected, {TableFormat::kPlane}).points[2].x, 4e5);
}

}  // namespace
}  // namespace Atoll::tsp
