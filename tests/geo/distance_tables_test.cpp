// Distances as people save them: matrices, and lists of pairs.
#include <fmt/core.h>

#include "tests/tsp/reading.hpp"

namespace Atoll::tsp {
namespace {

TEST(Matrices, MatricesComeWithOrWithoutLabels) {
  for (const char* const text :
       {"0,1,9\n5,0,2\n3,7,0\n", ",A,B,C\na,0,1,9\nb,5,0,2\nc,3,7,0\n", "0,1,2\n0,1,9\n5,0,2\n3,7,0\n",
        ",V1,V2,V3\n1,0,1,9\n2,5,0,2\n3,3,7,0\n", ",a,b,c\n0,0,1,9\n1,5,0,2\n2,3,7,0\n",
        "Travel times,2024\n,a,b,c\na,0,1,9\nb,5,0,2\nc,3,7,0\n", "a b c\n0 1 9\n5 0 2\n3 7 0\n",
        "# from;20;30;40\n20;0;1;9\n30;5;0;2\n40;3;7;0\n", ",0,1,2\na,0,1,9\nb,5,0,2\nc,3,7,0\n",
        ";1;2;3\n1;-;1;9\n2;5;-;2\n3;3;7;-\n"}) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 1, 9, 5, 0, 2, 3, 7, 0)) << text;
  }
  EXPECT_THAT(read(",a,b,c\na,0,,\nb,1,0,\nc,2,3,0\n").matrix, ElementsAre(0, 1, 2, 1, 0, 3, 2, 3, 0));
}

TEST(Matrices, ATriangleOfZerosIsPadding) {
  for (const char* const text : {"0,1,2\n0,0,3\n0,0,0\n", "0,0,0\n1,0,0\n2,3,0\n"}) {
    EXPECT_THAT(checked(text).matrix, ElementsAre(0, 1, 2, 1, 0, 3, 2, 3, 0)) << text;
    EXPECT_TRUE(checked(text, accepting("zeros")).directed()) << text;
  }
  EXPECT_THAT(read("0,1,2\n0,0,3\n0,4,0\n").matrix, ElementsAre(0, 1, 2, 0, 0, 3, 0, 4, 0));
}

TEST(Matrices, NumbersMayLabelAMatrixWhateverItsDiagonal) {
  for (const char* const text :
       {",0,1,2\n0,0.0,5,6\n1,5,0.0,8\n2,6,8,0.0\n", ",7,3,9\n7,inf,5,6\n3,5,inf,8\n9,6,8,inf\n",
        ",Depot,1,2\nDepot,0.0,5,6\n1,5,0.0,8\n2,6,8,0.0\n", "-,5,6\n5,-,8\n6,8,-\n",
        "0.0,5,6\n5,0.0,8\n6,8,0.0\n"}) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 5, 6, 5, 0, 8, 6, 8, 0)) << text;
  }
}

TEST(Matrices, AHugeEntryLeavesTheOthersTheirPrecision) {
  const Instance instance = read("0,0.001,1e14\n0.002,0,0.003\n0.004,0.005,0\n");
  const Metric metric = instance.metric();
  EXPECT_NEAR(static_cast<double>(metric(0, 1)) / metric.scale, 0.001, 1e-12);
  EXPECT_GT(metric(0, 2), 3 * metric(2, 1));
}

TEST(Matrices, ColumnsAreMatchedToRowsByTheirLabels) {
  for (const char* const text :
       {"ID,10,2,9\n2,9,0,1\n9,2,5,0\n10,0,3,7\n", ",10,2,9\n2,9,,1\n9,2,5,\n10,,3,7\n",
        "from\\to;c;A;b\na;9;0;1\nb;2;5;0\nc;0;3;7\n", "0,10,2,9\n2,9,0,1\n9,2,5,0\n10,0,3,7\n",
        ",X10,X2,X9\n2,9,0,1\n9,2,5,0\n10,0,3,7\n", ",10,2,9\n2.0,9,0,1\n9.0,2,5,0\n10.0,0,3,7\n",
        ",St..Ives,Ely,Rye\nEly,9,0,1\nRye,2,5,0\nSt. Ives,0,3,7\n",
        "10 2 9\n2 9 0 1\n9 2 5 0\n10 0 3 7\n"}) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 1, 9, 5, 0, 2, 3, 7, 0)) << text;
  }
  EXPECT_THAT(read("ID,10,2,9\n2,9,0,1\n9,2,5,0\n10,0,3,7\n").names, ElementsAre("2", "9", "10"));
  EXPECT_REFUSED(read("ID,1,2,4\n1,0,1,9\n2,5,0,2\n3,3,7,0\n"), "labels differ from the rows', first at '3'");
}

TEST(Matrices, AWordForNothingMeansNoRoad) {
  for (const std::string word : {"null", "NA", "<NA>", "None", "nan", "inf"}) {
    EXPECT_THAT(read(fmt::format("0,1,{0}\n5,0,2\n{0},7,0\n", word)).matrix,
                ElementsAre(0, 1, kNoRoad, 5, 0, 2, kNoRoad, 7, 0))
        << word;
  }
  EXPECT_THAT(read("0,NA,NA\n1,0,NA\n2,3,0\n").matrix, ElementsAre(0, 1, 2, 1, 0, 3, 2, 3, 0));
}

TEST(Matrices, ThousandsAreReadWhereOtherCellsProveThem) {
  for (const char* const text : {",a,b\na,0,\"2,500\"\nb,\"1,400.5\",0\n", ";a;b\na;0;2.500\nb;1.400,5;0\n",
                                 ",a,b\na,0,\"2,500\"\nb,1400.5,0\n"}) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 2500, 1400.5, 0)) << text;
    EXPECT_NO_THROW(checked(text)) << text;
  }
}

TEST(Matrices, TotalsAreRefused) {
  for (const char* const text : {",a,b,c,Gesamt\na,0,5,6,11\nb,5,0,8,13\nc,6,8,0,14\nGesamt,11,13,14,38\n",
                                 "0,5,6,11\n5,0,8,13\n6,8,0,14\n11,13,14,38\n",
                                 ",1,2,3,All\n1,0,5,6,11\n2,5,0,8,13\n3,6,8,0,14\nAll,11,13,14,38\n"})
    EXPECT_REFUSED(read(text), "this row adds up");
  EXPECT_REFUSED(read(",a,b,c\na,0,5,6\nb,5,0,8\nc,6,8,0\nGrand total,11,13,14\n"), "in:5: this row adds up");
  EXPECT_REFUSED(read(",a,b,c\na,0,5,6\nb,5,0,8\nc,6,8,0\n,11,13,14\n"), "in:5: this row adds up");
  EXPECT_REFUSED(read(",a,b,c,Sum\na,0,5,6,11\nb,5,0,8,13\nc,6,8,0,14\n"), "totals");
}

TEST(Matrices, ManyZerosAreRefusedUnlessTheyAreRepeatedStops) {
  EXPECT_REFUSED(checked("0,4,0,0,7\n4,0,5,0,0\n0,5,0,6,0\n0,0,6,0,9\n7,0,0,9,0\n"),
                 "10 of the 20 legs are 0");
  EXPECT_REFUSED(checked("0,1,0,0,1\n1,0,1,0,0\n0,1,0,1,0\n0,0,1,0,1\n1,0,0,1,0\n"), "legs are 0");
  EXPECT_NO_THROW(checked("0,0,0,4,4\n0,0,0,4,4\n0,0,0,4,4\n4,4,4,0,0\n4,4,4,0,0\n"));
}

TEST(Matrices, OneThatIsTooLargeIsRefusedByItsFirstRow) {
  std::string row = "0";
  for (int column = 0; column <= geo::kMaxMatrixPlaces; ++column) row += ",1";
  EXPECT_REFUSED(read(row + "\n"), "in:1: a matrix is limited");
}

TEST(Pairs, EachRowIsALeg) {
  for (const char* const text : {
           "InputID,TargetID,Distance\n7,8,1\n7,9,9\n8,7,5\n8,9,2\n9,7,3\n9,8,7\n",
           "0 0 0\n0 1 1\n0 2 9\n1 0 5\n1 1 0\n1 2 2\n2 0 3\n2 1 7\n2 2 0\n",
           "von;nach;km\na;b;1\na;c;9\nb;a;5\nb;c;2\nc;a;3\nc;b;7\n",
           "km,from,to\n1,a,b\n9,a,c\n5,b,a\n2,b,c\n3,c,a\n7,c,b\n",
           ",from,to,km\n0,a,b,1\n1,a,c,9\n2,b,a,5\n3,b,c,2\n4,c,a,3\n5,c,b,7\n",
           ("from\tto\tkm\nStop 1\tStop 2\t1\nStop 1\tStop 3\t9\nStop 2\tStop 1\t5\nStop 2\tStop 3\t2\n"
            "Stop 3\tStop 1\t3\nStop 3\tStop 2\t7\n"),
       }) {
    EXPECT_THAT(read(text).matrix, ElementsAre(0, 1, 9, 5, 0, 2, 3, 7, 0)) << text;
    EXPECT_NO_THROW(checked(text)) << text;
  }
}

TEST(Pairs, OneOfSeveralCostsMustBeChosen) {
  const char* const text = "origin,destination,km,min\nInn,Mill,1,10\nInn,Quay,2,20\nMill,Quay,3,30\n";
  EXPECT_REFUSED(read(text), "tsp.columns=km or tsp.columns=min");
  EXPECT_THAT(read(text, {.columns = "km"}).matrix, ElementsAre(0, 1, 2, 1, 0, 3, 2, 3, 0));
  EXPECT_EQ(read(text, {.columns = "origin,destination,4"}).matrix[1], 10);
  EXPECT_THAT(read(text, {.columns = "km"}).names, ElementsAre("Inn", "Mill", "Quay"));
}

TEST(Pairs, GapsAndContradictionsArePointedOut) {
  const std::string ring = "from,to,cost\na,b,1\nb,a,4\nb,c,2\nc,a,3\n";
  EXPECT_THAT(read(ring).matrix, ElementsAre(0, 1, kNoRoad, 4, 0, 2, 3, kNoRoad, 0));
  EXPECT_THAT(parse(ring).as, HasSubstr("2 of 6 legs that are not listed"));
  EXPECT_REFUSED(read(ring + "a,b,8\n"), "in:6: this pair is listed already");
  EXPECT_REFUSED(read("from,to,cost\na,b,#REF!\nb,a,4\nb,c,2\nc,a,3\n"), "in:2: column 3");
  EXPECT_REFUSED(read("a,b,1\nb,c,2\nc,d,3\nd,a,4\n"), "tsp.format=pairs");
  EXPECT_REFUSED(read(ring + "Total,,10\n"), "in:6: this row lacks");
  EXPECT_THAT(parse("from,to,cost\na,b,1\nb,c,2\nc,d,3\nd,a,4\n").as, HasSubstr("both ways"));
  EXPECT_REFUSED(read("from,to,cost\na,b,1\nb,c,2\nc,d,3\nd,a,4\nb,a,1\n"),
                 "only 1 of the 4 pairs are listed both ways");
  EXPECT_REFUSED(read(ring, {.memory = 64}), "these pairs name 3 places, whose matrix needs");
}

TEST(Pairs, PointsOnAGridAreNone) {
  const char* const text = "1,1,5\n1,2,5\n1,3,5\n2,1,5\n2,2,5\n2,3,5\n3,1,5\n3,2,5\n3,3,5\n";
  EXPECT_REFUSED(read(text), "3 column(s) hold numbers");
  EXPECT_EQ(read(text, {.columns = "1,2,3"}).size, 9);
  EXPECT_EQ(read(text, {TableFormat::kPairs}).size, 3);
}

}  // namespace
}  // namespace Atoll::tsp
