// Ranking data as people save it.
#include "rank/data_checks.hpp"
#include "rank/io/synthetic.hpp"
#include "tests/rank/reading.hpp"

namespace Atoll::rank {
namespace {

TEST_F(DataFiles, SparseRowsMeanTheSameHoweverTheyAreWritten) {
  for (const char* const text : {
           "2 qid:1 1:0.5 2:0 3:-3\n0 qid:1 1:1.25 2:40 3:0\n1 qid:2 1:0 2:0 3:7\n",
           "2 qid:1 1:.5 3:-3\n0 qid:1 1:+1.25 2:4e1\n1 qid:2 3:7",
           "2 qid:1 3:-3 1:0.5\n0 qid:1 2:40 1:1.25\n1 qid:2 3:7\n",
           "2 qid:1 0:0.5 2:-3\n0 qid:1 0:1.25 1:40\n1 qid:2 2:7\n",
           "# by hand\n\n2 qid:1 1:0.5 3:-3 # 4:9\n0 qid:1 1:1.25 2:40#x\n\n1 qid:2 3:7\n\n",
           "\xEF\xBB\xBF+2 qid:1 1:0.5 3:-3\r\n0.0 qid:1 1:1.25 2:40\r\n1 qid:2 3:7\r\n",
           "2 qid:1 1:0.5 3:-3\r0 qid:1 1:1.25 2:40\r1 qid:2 3:7\r",
           " 2\tQID:1\t1:0.5  2:NULL 3:-3 \n0 qid:1 1:1.25 2:40 3:null\n1 qid:2 3:7\n",
           "2 qid:shoes 1:0.5 3:-3\n1 qid:hats 3:7\n0 qid:shoes 1:1.25 2:40\n",
           ("2 qid:90000000000000000001 1:0.5 3:-3\n0 qid:90000000000000000001 1:1.25 2:40\n"
            "1 qid:90000000000000000002 3:7\n"),
       }) {
    EXPECT_EQ(spelled(read(text)), kClean) << text;
  }
}

TEST_F(DataFiles, TablesMeanTheSameHoweverTheyAreWritten) {
  for (const char* const text : {
           "2 1 0.5 0 -3\n0 1 1.25 40 0\n1 2 0 0 7\n",
           "2 qid:1 0.5 0 -3\n0 qid:1 1.25 40 0\n1 qid:2 0 0 7\n",
           "2,1,0.5,0,-3\n0,1,1.25,40,0\n1,2,0,0,7\n",
           "label,qid,a,b,c\n2,1,0.5,,-3\n0,1,1.25,40,NULL\n,,,,\n1,2,0,NA,7\n",
           "a\tb\tc\tQuery ID\tRelevance\r\n0.5\t0\t-3\tx\t2\r\n1.25\t40\t0\tx\t0\r\n0\t0\t7\ty\t1\r\n",
           "Judgements, March\n\nlabel;qid;a;b;c\n2;1;0,5;0;-3\n0;1;1,25;40;0\n1;2;0;0;7\n",
           (",docid,query,grade,a,\"b, raw\",c\n0,d1,\"red, 9\",2,\"0.5\",0,-3\n1,d2,\"red, 9\",0,1.25,40,0\n"
            "2,d3,blue,1,FALSE,0,7\n"),
           "label;qid;a;b;c\n2;1;0.500;0;-3.000\n0;1;1.250;40;0\n1;2;0;0;7\n",
           ("query,label,a,b,c\n#red,2,0.5,0,-3\n#red,0,1.25,40,0\n"
            "#not,a,row,at,all\n# x,1,2,3,4\nblue,1,0,0,7\n"),
           "a,b,c,label,qid\n0.5,0,-3,2,1\n#9,9,9,1,1\n1.25,40,0,0,1\n#N/A,0,7,1,2\n",
           "label\tqid\ta\tb\tc\n2\t1\t0,500\t0\t-3,000\n0\t1\t1,250\t40\t0\n1\t2\t0\t0\t7\n",
           "# label qid a b c\n2 1 0.5 0 -3\n0 1 1.25 40 0\n1 2 0 0 7\n",
           "label,qid,a,b,c\n2,1,0.5,0,-3\nlabel,qid,a,b,c\n0,1,1.25,40,0,\n1,2,0,0,7\n",
       }) {
    EXPECT_EQ(spelled(read(text)), kClean) << text;
  }
}

TEST_F(DataFiles, TakesUtf16) {
  options.encoding = "utf-16";
  std::string text = "\xFF\xFE";
  for (const char letter : std::string("label\tqid\ta\r\n1\t1\t5\r\n")) text += {letter, '\0'};
  EXPECT_EQ(spelled(read(text)), "[1: 5;]");
}

TEST_F(DataFiles, KeepsFractionalLabels) { EXPECT_EQ(spelled(read("1.5 qid:1 1:2\n")), "[1.5: 2;]"); }

TEST_F(DataFiles, PadsShortRowsOnlyOnRequest) {
  const char* const text = "2 1 0.5 0 -3\n0 1 1.25 40\n1 2 0 0 7\n";
  EXPECT_REFUSED(read(text), "data:2: this row has another number of cells");
  options.checks.accepted = {"short-rows"};
  EXPECT_EQ(spelled(read(text)), kClean);
}

TEST_F(DataFiles, TakesQueriesFromAGroupFile) {
  folder.write("data.query", "2\r\n\r\n1\r\n");
  EXPECT_EQ(spelled(read("2 1:0.5 3:-3\n0 1:1.25 2:40\n1 3:7\n")), kClean);
  EXPECT_EQ(spelled(read("2 0.5 0 -3\n0 1.25 40 0\n1 0 0 7\n")), kClean);
  EXPECT_REFUSED(read("2 1:1\n0 1:2\n"),
                 "data.query:3: the groups up to here hold 3 rows, but the data has only 2");
  EXPECT_REFUSED(read("2 1:1\n0 1:2\n0 1:2\n0 1:2\n"),
                 "data.query:3: the groups hold 3 rows, but the data has 4");
  folder.write("data.query", "1\n-1\n");
  EXPECT_REFUSED(read("2 1:1\n"), "data.query:2: '-1' is not a group's size");
}

TEST_F(DataFiles, FitsAnotherFileToTheTrainingFeatures) {
  options.width = 3;
  options.needed_features = {1, 2};
  EXPECT_EQ(spelled(read("1 qid:1 1:5 2:6 3:7\n")), "[1: 5 6;]");

  EXPECT_EQ(spelled(read("1 qid:1 1:5\n")), "[1: 5 0;]");
  for (const char* const text : {"1 qid:1 0:5 1:6\n", "1 1 5\n", "1 1 5 6 7\n"})
    EXPECT_REFUSED(read(text), "those of the training data from 1 to 2");
}

TEST_F(DataFiles, MatchesNamedColumnsByName) {
  options.width = 4;
  options.feature_names = {"", "bm25", "page rank", "age"};
  EXPECT_EQ(spelled(read("Page_Rank,new,qid,label,bm25\n6,9,1,1,5\n")), "[1: 5 6 0;]");
  options.needed_features = {1, 3};
  EXPECT_REFUSED(read("Page_Rank,new,qid,label,bm25\n6,9,1,1,5\n"), "there is no column 'age'");
}

TEST_F(DataFiles, UsesTheColumnsThatItIsToldOf) {
  const char* const text = "session,title,clicks,a\ns,Red shoes,3,5\n";
  EXPECT_REFUSED(read(text), "data:1: the header has no column 'label'");
  options.columns = {"clicks", "session", {}};
  EXPECT_REFUSED(read(text), "data:2: column 'title' is 'Red shoes'");
  options.columns.ignored = {"title"};
  EXPECT_EQ(spelled(read(text)), "[3: 5;]");
  EXPECT_EQ(read(text).label_name, "clicks");
}

TEST_F(DataFiles, RefusesToIgnoreAColumnThatTheTrainingFileLacks) {
  options.columns.ignored = {"relevence"};
  const char* const text = "label,relevance,qid\n1,1,1\n";
  EXPECT_REFUSED(
      read(text),
      "data:1: the header has no column 'relevence' for rank.ignore_columns; did you mean 'relevance'?");
  EXPECT_REFUSED(read("1 qid:1 1:1\n"), "this file has no header");
  options.width = 2;
  EXPECT_EQ(spelled(read(text)), "[1: 1;]");
}

TEST_F(DataFiles, KeepsAFeatureWhoseNameCouldBeALabels) {
  options.width = 4;
  options.feature_names = {"", "rating", "group", "id"};
  options.need_labels = options.need_queries = false;
  EXPECT_EQ(spelled(read("id,Rating,group\n3,1,2\n")), "[0: 1 2 3;]");
}

TEST_F(DataFiles, RefusesARowThatMayNumberTheColumns) {
  EXPECT_REFUSED(read("0,1,2,3\n1,1,5,6\n"), "data:1: this would be read as a document");
}

TEST_F(DataFiles, RefusesABadRowByItsLine) {
  for (const auto& [row, complaint] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1 qid:1 1:nan", "feature 1 is 'nan', which is not a finite number"},
           {"1 qid:1 1:-inf", "feature 1 is '-inf', which is not a finite number"},
           {"1 qid:1 1:1e39", "feature 1 is '1e39', beyond the range"},
           {"1 qid:1 2:1 1:1 2:1", "feature 2 appears twice"},
           {"1 qid:1 1:", "feature 1 has no value"},
           {"1 qid:1 -1:5", "found '-1:5' where a feature belongs"},
           {"1 qid:1 2000000000:1", "the feature index '2000000000' is above the limit"},
           {"-1 qid:1 1:1", "the label '-1' is negative"},
           {"nan qid:1 1:1", "the label is 'nan'"},
           {"1001 qid:1 1:1", "the label '1001' is above the limit"},
           {"1 1:1", "this row has no qid"},
       }) {
    const std::string text = fmt::format("0 qid:1 1:1\n\n{}\n", row);
    EXPECT_REFUSED(read(text), fmt::format("data:3: {}", complaint));
  }
}

TEST_F(DataFiles, RefusesABadTableByItsLine) {
  EXPECT_REFUSED(read("label,qid,a\n1,1,NaN\n"), "data:2: column 'a' is 'NaN'");
  EXPECT_REFUSED(read("label,qid,a\n1,1,2,3\n"), "data:2: there are 4 cells under 3 columns");
  EXPECT_REFUSED(read("label,qid,a\n1,,2\n"), "data:2: the query's cell is empty");
  EXPECT_REFUSED(read("label,qid,a\n1,1,2\n1,\"1,2\n"), "data:3: a quote is never closed");
  EXPECT_REFUSED(read("label,qid,a,a\n1,1,2,3\n"), "data:1: two columns are named 'a'");
  EXPECT_REFUSED(read("label\tqid\ta\n1\t1\t1,234\n"),
                 "data:2: the comma in '1,234' may mark decimals or thousands");
  EXPECT_REFUSED(read("label;qid;a\n1;1;5.300\n0;1;0,5\n"), "data:2: the point in '5.300' may mark");
  EXPECT_REFUSED(read("label;qid;a;b\n0;1;1.34;258\n2;1;4.72;1,554\n"),
                 "data:3: the comma in '1,554' may mark");
  EXPECT_REFUSED(read("label;qid;a\n0;1;258\n2;1;1.554\n"), "data:3: the point in '1.554' may mark");
  EXPECT_REFUSED(read("label;qid;a\n0;1;258\n2;1;1,554\n"), "data:3: the comma in '1,554' may mark");
  EXPECT_REFUSED(read("a,label,qid\n1,0,1\n#DIV/0!,1,1\n"), "data:3: column 'a' is '#DIV/0!'");
  EXPECT_REFUSED(read("label,qid,a\n"), "data:1: found no document");
  EXPECT_REFUSED(read(""), "data:1: found no document");
  EXPECT_REFUSED(read("1 1:1\n"), "data:1: the rows name no query");
}

TEST_F(DataFiles, RefusesDataBeyondTheMemoryBeforeAllocatingIt) {
  options.memory = 1 << 20;
  EXPECT_REFUSED(read("1 qid:1 1:1\n0 qid:1 1:2\n0 qid:1 100000:1\n"), "3 rows of 100000 features");
}

TEST_F(DataFiles, GivesOneResultForAnyChunksAndThreads) {
  constexpr Shape kShape{400, 30, 9};
  std::string text;
  write_synthetic(kShape, 5, {}, 2, [&](std::string_view query) { text += query; });
  const std::uint64_t expected = fingerprint(synthesise(kShape, 5, 1), 1);
  for (const std::size_t chunk_bytes : {1, 100, 4096}) {
    options.chunk_bytes = chunk_bytes;
    options.threads = 3;
    EXPECT_EQ(fingerprint(read(text), 2), expected);
    EXPECT_REFUSED(read(fmt::format("{0}1 qid:1 1:x\n{0}-1 qid:1 1:1\n", text)), "data:401: ");
  }
}

TEST_F(DataFiles, TheRowsSettleTheSeparator) {
  for (const std::string heading : {"P(click|query)", "a;b", "a b c"})
    EXPECT_THAT(read("qid,label," + heading + "\n1,2,0.5\n").feature_names, ElementsAre("", heading));
  EXPECT_EQ(spelled(read("Run 3 of 2024\n2 1 0.5 0 -3 # d1\n0 1 1.25 40 0 #2\n1 2 0 0 7\n")), kClean);
}

TEST_F(DataFiles, NamesAreUtf8WhateverTheFileIs) {
  options.encoding = "windows-1252";
  options.keep_document_names = true;
  options.columns.label = "Güte";
  const Dataset data = read("query,G\xFCte,doc,H\xF6he\n\xE9,1,\x80 5,7\n");
  EXPECT_THAT(data.feature_names, ElementsAre("", "Höhe"));
  EXPECT_EQ(data.queries.front().name, "é");
  EXPECT_THAT(*data.document_names, ElementsAre("€ 5"));
}

TEST_F(DataFiles, TakesTrueAndFalseAsLabels) {
  for (const char* const text : {"qid,a,label\n1,5,True\n1,6,FALSE\n", "true qid:1 1:5\nfalse qid:1 1:6\n"})
    EXPECT_EQ(spelled(read(text)), "[1: 5;0: 6;]") << text;
}

TEST_F(DataFiles, TakesColumnsByNumber) {
  options.columns = {"3", "1", {"2"}};
  const std::string rows = "7,d1,2,0.5,0,-3\n7,d2,0,1.25,40,0\n8,d3,1,0,0,7\n";
  EXPECT_EQ(spelled(read(rows)), kClean);
  EXPECT_EQ(spelled(read("session,title,clicks,a,b,c\n" + rows)), kClean);
  options.columns = {"", "1", {"2"}};
  EXPECT_EQ(spelled(read(rows)), kClean);
  options.columns = {"7", "1", {}};
  EXPECT_REFUSED(read(rows), "own number from 1 to 6");
}

// Thirty rows, with {0} the query, {1} a label, {2} the row's number and {3} a fraction.
std::string rows_like(std::string_view pattern) {
  std::string text;
  for (int row = 0; row < 30; ++row)
    text +=
        fmt::format(fmt::runtime(pattern), 1 + row / 6, row * 7 % 4, 500 + row, 0.01 * (1 + row * 13 % 31)) +
        '\n';
  return text;
}

TEST_F(DataFiles, RefusesJudgmentsWithoutFeatures) {
  for (const char* const pattern :
       {"{0} 0 {2} {1}", "{0}{1} 0 {2} {1}", "40{0} Q0 doc-{2} {1}", "{1} qid:{0} # {2}"})
    EXPECT_REFUSED(read(rows_like(pattern)), "judgments without features");
  EXPECT_REFUSED(read("qid,docid,label\n" + rows_like("{0},{2},{1}")), "judgments without features");
  EXPECT_REFUSED(read(rows_like("{0} Q0 d{2} 1 {3} bm25")), "a TREC run");
}

TEST_F(DataFiles, RefusesAFeatureInTheQuerysPlace) {
  EXPECT_REFUSED(read(rows_like("{1}\t{3}\t0.5")), "list the queries' sizes in data.query");
  EXPECT_EQ(read(rows_like("{1}\t{0}.1\t{3}")).queries.size(), 5);
}

TEST_F(DataFiles, RefusesACountInTheQuerysPlace) {
  const std::string rows = rows_like("{1}\t1{1}\t{3}");
  EXPECT_REFUSED(read(rows), "as a feature does; add a query column");
  options.columns = {"", "2", {}};
  EXPECT_EQ(read(rows).queries.size(), 4);
}

TEST_F(DataFiles, RefusesARowOfTotals) {
  const std::string rows = "qid,label,a\n1,2,0.5\n1,1,1.5\n2,1,4\n";
  EXPECT_REFUSED(read(rows + "Total,4,6\n\n"), "data:5: this row adds up the others");
  EXPECT_REFUSED(read(rows + "Sum,,6\n"), "row of totals");
  EXPECT_REFUSED(read(rows + "Grand Total,4000,6\n"), "row of totals");
  EXPECT_REFUSED(read(rows_like("{1} {0} 2") + "45 90 60\n"), "data:31: this row adds up the others");
  EXPECT_EQ(read(rows + "total recall,1,2\n").queries.size(), 3);
}

TEST_F(DataFiles, RefusesAQueryBeforeTheLabel) {
  const std::string pool = rows_like("{0}\t{1}\t{3}");
  EXPECT_REFUSED(read(pool), "rank.query_column=1 rank.label_column=2");
  options.columns = {"2", "1", {}};
  EXPECT_EQ(read(pool).queries.size(), 5);
  EXPECT_EQ(read("1\t2\t0.5\n" + pool).rows, 31);  // its cells equal the keys, but it is no header
}

TEST_F(DataFiles, RefusesAnIdAmongTheFeatures) {
  const auto check = [&](const std::string& text) { check_columns(read(text), std::nullopt, {}); };
  EXPECT_REFUSED(check("qid,label,itemId\n" + rows_like("{0},{1},{1}7")), "column 'itemId' looks like an id");
  EXPECT_REFUSED(check("qid,label,nr\n" + rows_like("{0},{1},{2}")), "column 'nr' looks like an id");
  EXPECT_NO_THROW(check("qid,label,bm25_rank,grid,user_id,weight\n" + rows_like("{0},{1},{1},{1},{0},{1}")));
}

TEST_F(DataFiles, RefusesBlanksAboveEveryValue) {
  EXPECT_NO_THROW(read("qid,label,a,b\n1,1,-5,2\n1,0,-7,\n"));
  EXPECT_REFUSED(read("qid,label,a,b\n1,1,-5,2\n1,0,NA,\n"), "the blanks in column 'a' would count as 0");
}

TEST_F(DataFiles, JoinsUnicodeFormsOfAQueryAndRefusesLetterCases) {
  EXPECT_EQ(read("qid,label,a\ncaf\u00e9,1,5\ncafe\u0301,0,6\n").queries.size(), 1);
  const char* const text = "qid,label,a\n\u00e9t\u00e9,1,5\n\u00c9t\u00e9,0,6\n";
  EXPECT_REFUSED(read(text), "would be two queries");
  options.checks.accepted = {"spelling"};
  EXPECT_EQ(read(text).queries.size(), 2);
}

TEST_F(DataFiles, KeepsTheDigitsOfLargeValues) {
  for (const char* const text :
       {"qid,label,a,ts\n1,1,0.1,1700000000001\n", "1 qid:1 1:0.1 2:1700000000001\n"}) {
    const Dataset data = read(text);
    EXPECT_EQ(feature_value(data, data.documents[0], 1), 0.1F);
    EXPECT_EQ(feature_value(data, data.documents[0], 2), 1700000000001);
  }
}

}  // namespace
}  // namespace Atoll::rank
