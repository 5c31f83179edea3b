// Tables of points as people save them: each gives the clean file's result, or a message that names the
// cause.
#include "tests/tsp/reading.hpp"

namespace Atoll::tsp {
namespace {

TEST(Tables, OdditiesGiveTheCleanResult) {
  for (const char* const text : {
           "x,y\n0,0\n1.5,0\n1.5,2\n",
           "0 0\n1.5 0\n1.5 2",
           "Route 12 week 3\n0 0\n1.5 0\n1.5 2",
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

TEST(Tables, AColumnThatMayBeAHeightIsRefusedUntilTheColumnsAreNamed) {
  const char* const text = "x,y,Size Z\n0,0,100\n1.5,0,1\n1.5,2,50\n";
  EXPECT_REFUSED(read(text), "accept=height");
  EXPECT_DOUBLE_EQ(length_in_file_order(read(text, {.columns = "x,y"})), 6);
}

TEST(Tables, LatitudeAndLongitudeGiveKilometres) {
  constexpr double kRoundTheOctant = 3 * 10'007.557;
  EXPECT_NEAR(length_in_file_order(read("Longitude,Latitude\n0,0\n90,0\n0,90\n")), kRoundTheOctant, 0.01);
  EXPECT_NEAR(length_in_file_order(read("0 0\n0 90\n90 0\n", {TableFormat::kGlobe})), kRoundTheOctant, 0.01);
  EXPECT_REFUSED(read("lat,lon\n0,0\n120,10\n"), "in:3");
}

TEST(Tables, GeometriesGoBeforeOtherNumbers) {
  const double length = length_in_file_order(read("lat,lon\n50.5,8.25\n51.5,9.75\n"));
  for (const char* const text : {"geom;kg;min\nMultiPoint ((8.25 50.5));7;3\nMultiPoint ((9.75 51.5));4;9\n",
                                 "geom;kg;min\nc(8.25, 50.5);7;3\nc(9.75, 51.5);4;9\n"})
    EXPECT_EQ(length_in_file_order(read(text)), length) << text;
}

TEST(Tables, OtherNumbersDoNotStandInForPositionsThatAreNotRead) {
  const auto table = [](const std::string& cell) {
    return "a\tb\tc\n" + cell + "\t1\t1\n" + cell + "\t4\t5\n";
  };
  for (const char* const cell : {"50°30'N 8°15'E", "50,512, 8,251", "50.512;8.251"}) {
    EXPECT_REFUSED(read(table(cell)), "give decimal degrees");
    EXPECT_EQ(length_in_file_order(read(table(cell), {.columns = "b,c"})), 10) << cell;
  }
  for (const char* const cell : {"4°C", "8.30-12.00", "12.05.2024"})
    EXPECT_EQ(length_in_file_order(read(table(cell))), 10) << cell;
}

TEST(Tables, AListInACellMayHaveTheLongitudeFirst) {
  const auto named = [](const char* heading) {
    return std::string("name;") + heading + "\na;[8.25, 50.5]\nb;[9.75, 51.5]\n";
  };
  EXPECT_REFUSED(checked(named("coordinates")), "tsp.format=lonlat or tsp.format=latlon");
  EXPECT_NO_THROW(checked(named("lon_lat")));
  EXPECT_EQ(length_in_file_order(read(named("lon_lat"))),
            length_in_file_order(read("lat,lon\n50.5,8.25\n51.5,9.75\n")));
}

TEST(Tables, NeitherAHeightNorAFailedGeocodeHidesDegrees) {
  for (const char* const text :
       {"X,Y,Z\n8.2,50.5,110\n8.4,50.1,95\n8.7,50.3,130\n", "X,Y\n8.2,50.5\n8.4,50.1\n0,0\n8.7,50.3\n"})
    EXPECT_REFUSED(checked(text), "tsp.format=latlon");
}

TEST(Tables, ThousandsAreNeverTakenForDecimals) {
  const std::string text = "x,y\n0,0\n\"1,200\",900\n";
  EXPECT_REFUSED(read(text), "tsp.decimal");
  EXPECT_REFUSED(read("x;y\n0;0\n1.200;900\n"), "tsp.decimal");
  EXPECT_EQ(read("x;y\n1.300;0\n1.200,5;900\n").points[0].x, 1300);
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

TEST(Tables, AmbiguitiesNameTheKeyThatSettlesThem) {
  EXPECT_REFUSED(read("0,5\n5,0\n"), "tsp.format");
  EXPECT_REFUSED(read(",5,6\n5,,8\n6,8,\n"), "labels or distances");
  EXPECT_REFUSED(read("4,1,2\n9,3,4\n7,5,6\n8,7,8\n"), "tsp.columns");
  EXPECT_REFUSED(read("east,north,Visited (Y/N),Fee x 2\n0,0,1,5\n3,4,0,7\n"), "tsp.columns");
  EXPECT_REFUSED(read("x,y,lat,lon\n1,2,3,4\n"), "tsp.columns");
  EXPECT_EQ(length_in_file_order(read("4,0,0\n9,3,4\n", {.columns = "2,3"})), 10);
}

TEST(Tables, ADoubtfulReadingIsRefused) {
  const std::string degrees = "52.52,13.40\n35.68,139.69\n-33.87,151.21\n40.71,-74.01\n";
  EXPECT_REFUSED(checked("Breite,Laenge\n" + degrees), "tsp.format=latlon");
  EXPECT_REFUSED(checked(degrees, {.columns = "2,1"}), "tsp.format=latlon");
  EXPECT_REFUSED(checked("0,1\n500.5,3\n7,2\n9,4\n"), "in:1: this would be read as a place");
  EXPECT_REFUSED(checked("x,y\n0,0\n3,0\n3,4\n0,4\n6,8\n"), "place 5 adds up the others");
  for (const char* const text :
       {"x\ty\n1,200\t3,400\n", "x;y\n1.200;3.400\n", "\ta\tb\na\t0\t1,200\nb\t1,200\t0\n"})
    EXPECT_REFUSED(checked(text), "tsp.decimal");
  EXPECT_REFUSED(checked("x,y,z (m)\n0,0,7\n"), "'z (m)' may be a third coordinate");
  EXPECT_NO_THROW(checked(degrees, {TableFormat::kPlane}));
  for (const std::string& text : {"lat,lon\n" + degrees, degrees + "95.5,1.5\n"})
    EXPECT_NO_THROW(checked(text)) << text;
  for (const char* const text : {"0.2,0.3\n0.9,0.1\n", "52,13\n35,139\n", "x,y\n0,1\n7,2\n",
                                 "0,0\n3,0\n0,4\n3,4\n", "x,y\n1.200,3.400\n"})
    EXPECT_NO_THROW(checked(text)) << text;
}

TEST(Tables, FaultsAreNamedWithTheirLine) {
  EXPECT_REFUSED(read(""), "empty");
  EXPECT_REFUSED(read("x,y\n"), "no places");
  EXPECT_REFUSED(read("lat,lon\n(1),2\n"), "in:2: column 1");
  EXPECT_REFUSED(read("name,x,y\na,1,2\nb,3,4\nTotal,4,6\n"), "in:4: this row adds up");
  EXPECT_REFUSED(read("1x,5\n3,0\n3,4\n"), "in:1");
  EXPECT_REFUSED(read("x,y\n1,2\n3,\n"), "in:3");
  EXPECT_REFUSED(read("x,y\n1,2\n3,inf\n"), "in:3");
  EXPECT_REFUSED(read("x,y\n1,2\n3,5,4,5\n"), "in:3");
  EXPECT_REFUSED(read("x;y\n1.234;2\n3,5;4\n"), "decimal mark");
  EXPECT_REFUSED(read("name,x,y\n\"a,1,2\nb,3,4\n"), "never closed");
  EXPECT_REFUSED(read("0,1,2\n1,0,-3\n2,3,0\n"), "negative");
  EXPECT_REFUSED(read(",a,b,c\na,0,1,2\nb,1,0,3\nd,2,3,0\n"), "labels differ");
}

TEST(Tables, APointMayLieInOneCell) {
  const double expected = length_in_file_order(read("lat,lon\n52.5,13.4\n48.9,2.35\n"));
  for (const char* const text : {
           ("WKT,name,zip,parcels\n\"POINT (13.4 52.5)\",Stop 1,10115,3\n\"POINT (2.35 48.9)\",Stop "
            "2,75001,8\n"),
           "geometry\nSRID=4326;POINT(13.4 52.5)\nSRID=4326;POINT(2.35 48.9)\n",
           "name,where,load\na,Point Z (13.4 52.5 30),\nb,Point Z (2.35 48.9 9),4\n",
           "name,coordinates\nStop 1,\"52.5, 13.4\"\nStop 2,\"48.9,2.35\"\n",
           "name;GPS;zip;parcels\na;52.5, 13.4;10115;3\nb;48.9, 2.35;75001;8\n",
           "name,where\na,\"52.5, 13.4\"\nb,\"48.9, 2.35\"\n",
           "name,\"lon, lat\"\na,\"(13.4, 52.5)\"\nb,\"(2.35, 48.9)\"\n",
       }) {
    EXPECT_EQ(length_in_file_order(read(text)), expected) << text;
  }
  EXPECT_EQ(length_in_file_order(read("WKT,n\nPOINT (500000 0),a\nPOINT (500003 4),b\n")), 10);
  EXPECT_REFUSED(read("WKT,n\nPOINT (1.5 2.5),a\n,b\nPOINT (3.5 4.5),c\n"), "in:3: column 1");
  EXPECT_REFUSED(read("a,b\nPOINT (1 2),POINT (3 4)\n"), "tsp.columns=1");
}

TEST(Tables, DegreesMustBeDecimal) {
  EXPECT_REFUSED(read("town,lat,lon\nOslo,59°55'N,10°45'E\n"),
                 "in:2: column 2 holds '59°55'N'; give decimal degrees");
  EXPECT_REFUSED(read("Oslo,59°55'N,10°45'E\n"), "degrees in decimals");
}

TEST(Tables, DegreesHeadedXAndYAreRefused) {
  const std::string rows = "10.71,59.91\n10.75,59.93\n10.80,59.90\n";
  EXPECT_REFUSED(checked("X,Y\n" + rows), "tsp.format=latlon");
  EXPECT_EQ(length_in_file_order(read("X,Y\n" + rows, {TableFormat::kGlobe})),
            length_in_file_order(read("lon,lat\n" + rows)));
  EXPECT_NO_THROW(checked("x,y\n3.5,80.25\n71.5,4.5\n40.5,52.5\n"));
}

TEST(Tables, AFailedGeocodeIsRefused) {
  EXPECT_REFUSED(checked("lat,lon\n59.9,10.7\n0,0\n59.8,10.8\n"), "place 2 lies at 0, 0");
  EXPECT_NO_THROW(checked("lat,lon\n0.5,0.5\n0,0\n1,1\n"));
}

TEST(Tables, AFirstLineMayCountTheOthers) {
  const std::string rows = "100 20\n300 40\n500 10\n700 90\n200 80\n";
  EXPECT_EQ(read("5\n" + rows).size, 5);
  EXPECT_REFUSED(checked("5 0\n" + rows), "count the others");
  EXPECT_NO_THROW(checked("6 0\n" + rows));
}

TEST(Tables, NamesAreReadInTheEncodingThatIsNamed) {
  const char* const text = "name,x,y\nMalm\xF6,0,0\nLund,3,4\n";
  EXPECT_THAT(read(text, {.encoding = "windows-1252"}).names, ElementsAre("Malmö", "Lund"));
  EXPECT_REFUSED(read(text), "in:2: this is not utf-8 text");
}

TEST(Tables, PointsMayUseAnotherNorm) {
  EXPECT_EQ(length_in_file_order(read("x,y\n0,0\n1.5,2\n", {.norm = Norm::kManhattan})), 7);
  EXPECT_EQ(length_in_file_order(read("x,y\n0,0\n1.5,2\n", {.norm = Norm::kMaximum})), 4);
  EXPECT_REFUSED(read("lat,lon\n5,5\n6,7\n", {.norm = Norm::kManhattan}), "tsp.distance is for x and y");
}

}  // namespace
}  // namespace Atoll::tsp
