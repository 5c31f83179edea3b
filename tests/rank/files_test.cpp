// Data files as people save them, and the files of scores and models.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rank/documents.hpp"
#include "rank/io/exports.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/reader.hpp"
#include "rank/io/scores.hpp"
#include "rank/io/synthetic.hpp"
#include "tests/common/testing.hpp"

namespace Atoll::rank {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Queries in brackets, each document as its label and its features from the first id on.
std::string spelled(const Dataset& data) {
  std::string text;
  for (const Query& query : data.queries) {
    text += '[';
    for (const Document& document : documents_of(data, query)) {
      text += fmt::format("{}:", document.label);
      for (int id = data.first_id; id < data.width; ++id) text += fmt::format(" {}", document.features[id]);
      text += ';';
    }
    text += ']';
  }
  return text;
}

constexpr const char* kClean = "[2: 0.5 0 -3;0: 1.25 40 0;][1: 0 0 7;]";

class ParseResult : public testing::Test {
 protected:
  ParseResult() {
    options.warn = [this](const std::string& message) { warnings += message + '\n'; };
  }

  Dataset read(std::string_view text) const { return read_dataset(folder.write("data", text), options); }

  TemporaryFolder folder;
  ReadOptions options;
  std::string warnings;
};

TEST_F(ParseResult, SparseRowsMeanTheSameHoweverTheyAreWritten) {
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
  EXPECT_EQ(warnings, "");
}

TEST_F(ParseResult, TablesMeanTheSameHoweverTheyAreWritten) {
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
  EXPECT_EQ(warnings, "");
}

TEST_F(ParseResult, TakesUtf16) {
  std::string text = "\xFF\xFE";
  for (const char letter : std::string("label\tqid\ta\r\n1\t1\t5\r\n")) text += {letter, '\0'};
  EXPECT_EQ(spelled(read(text)), "[1: 5;]");
}

TEST_F(ParseResult, KeepsFractionalLabels) { EXPECT_EQ(spelled(read("1.5 qid:1 1:2\n")), "[1.5: 2;]"); }

TEST_F(ParseResult, PadsShortRowsAndSaysSo) {
  EXPECT_EQ(spelled(read("2 1 0.5 0 -3\n0 1 1.25 40\n1 2 0 0 7\n")), kClean);
  EXPECT_THAT(warnings, HasSubstr("data:2: rows differ in length"));
}

TEST_F(ParseResult, TakesQueriesFromAGroupFile) {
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

TEST_F(ParseResult, FitsAnotherFileToTheTrainingFeatures) {
  options.width = 3;
  EXPECT_EQ(spelled(read("1 qid:1 1:5 2:6 3:7\n")), "[1: 5 6;]");
  EXPECT_THAT(warnings, HasSubstr("the rest are ignored"));
  EXPECT_EQ(spelled(read("1 qid:1 1:5\n")), "[1: 5 0;]");
  EXPECT_THAT(warnings, HasSubstr("the missing count as 0"));
}

TEST_F(ParseResult, MatchesNamedColumnsByName) {
  options.width = 4;
  options.feature_names = {"", "bm25", "page rank", "age"};
  EXPECT_EQ(spelled(read("Page_Rank,new,qid,label,bm25\n6,9,1,1,5\n")), "[1: 5 6 0;]");
  EXPECT_THAT(warnings, HasSubstr("there is no column 'age'"));
}

TEST_F(ParseResult, UsesTheColumnsThatItIsToldOf) {
  const char* const text = "session,title,clicks,a\ns,Red shoes,3,5\n";
  EXPECT_REFUSED(read(text), "data:1: the header has no column 'label'");
  options.columns = {"clicks", "session", {}};
  EXPECT_REFUSED(read(text), "data:2: column 'title' is 'Red shoes'");
  options.columns.ignored = {"title"};
  EXPECT_EQ(spelled(read(text)), "[3: 5;]");
  EXPECT_EQ(read(text).label_name, "clicks");
}

TEST_F(ParseResult, RefusesToIgnoreAColumnThatTheTrainingFileLacks) {
  options.columns.ignored = {"relevence"};
  const char* const text = "label,relevance,qid\n1,1,1\n";
  EXPECT_REFUSED(read(text), "data:1: the header has no column 'relevence'; the nearest is 'relevance'");
  EXPECT_REFUSED(read("1 qid:1 1:1\n"), "this file has no header");
  options.width = 2;
  EXPECT_EQ(spelled(read(text)), "[1: 1;]");
}

TEST_F(ParseResult, KeepsAFeatureWhoseNameCouldBeALabels) {
  options.width = 4;
  options.feature_names = {"", "rating", "group", "id"};
  options.need_labels = options.need_queries = false;
  EXPECT_EQ(spelled(read("id,Rating,group\n3,1,2\n")), "[0: 1 2 3;]");
  EXPECT_EQ(warnings, "");
}

TEST_F(ParseResult, PointsOutARowThatMayNumberTheColumns) {
  EXPECT_EQ(spelled(read("0,1,2,3\n1,1,5,6\n")), "[0: 2 3;1: 5 6;]");
  EXPECT_THAT(warnings, HasSubstr("data:1: this is read as a document"));
}

TEST_F(ParseResult, RefusesABadRowByItsLine) {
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

TEST_F(ParseResult, RefusesABadTableByItsLine) {
  EXPECT_REFUSED(read("label,qid,a\n1,1,NaN\n"), "data:2: column 'a' is 'NaN'");
  EXPECT_REFUSED(read("label,qid,a\n1,1,2,3\n"), "data:2: there are 4 cells under 3 columns");
  EXPECT_REFUSED(read("label,qid,a\n1,,2\n"), "data:2: the query's cell is empty");
  EXPECT_REFUSED(read("label,qid,a\n1,1,2\n1,\"1,2\n"), "data:3: a quote is not closed");
  EXPECT_REFUSED(read("label,qid,a,a\n1,1,2,3\n"), "data:1: two columns are named 'a'");
  EXPECT_REFUSED(read("label\tqid\ta\n1\t1\t1,234\n"),
                 "data:2: the comma in '1,234' may mark decimals or thousands");
  EXPECT_REFUSED(read("label;qid;a\n1;1;5.300\n0;1;0,5\n"), "data:2: the point in '5.300' may mark");
  EXPECT_REFUSED(read("label;qid;a;b\n0;1;1.34;258\n2;1;4.72;1,554\n"),
                 "data:3: the comma in '1,554' may mark");
  EXPECT_REFUSED(read("label;qid;a\n0;1;258\n2;1;1.554\n"), "data:3: the point in '1.554' may mark");
  EXPECT_REFUSED(read("label;qid;a\n0;1;258\n2;1;1,554\n"), "data:3: the comma in '1,554' may mark");
  EXPECT_REFUSED(read("a,label,qid\n1,0,1\n#DIV/0!,1,1\n"), "data:3: column 'a' is '#DIV/0!'");
  EXPECT_REFUSED(read("label,qid,a\n"), "there is no document");
  EXPECT_REFUSED(read(""), "data:1: found no document");
  EXPECT_REFUSED(read("1 1:1\n"), "data:1: the rows name no query");
}

TEST_F(ParseResult, RefusesDataBeyondTheMemoryBeforeAllocatingIt) {
  options.memory = 1 << 20;
  EXPECT_REFUSED(read("1 qid:1 1:1\n0 qid:1 1:2\n0 qid:1 100000:1\n"), "3 rows of 100000 features");
}

TEST_F(ParseResult, GivesOneResultForAnyChunksAndThreads) {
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

TEST_F(ParseResult, NamesDocumentsInATrecRun) {
  options.keep_document_names = true;
  const Dataset data = read("0 qid:a 1:1 #docid = GX-1 inc = 1\n0 qid:b 1:1\n1 qid:a 1:1 # d3 and more\n");
  EXPECT_EQ(trec_run(data, std::vector{0.25, 1.0, 0.5}, "my run"),
            "a Q0 d3 1 0.5 my_run\na Q0 GX-1 2 0.25 my_run\nb Q0 2 1 1 my_run\n");
}

TEST_F(ParseResult, TakesScoresPlainOrFromRankLib) {
  EXPECT_THAT(read_scores(folder.write("scores", "0.5\r\n\r\n-1e2\r\n"), 2), ElementsAre(0.5, -100));
  EXPECT_THAT(read_scores(folder.write("scores", "7\t0\t0.5\n7\t1\t2\n"), 2), ElementsAre(0.5, 2));
  EXPECT_REFUSED(read_scores(folder.write("scores", "1\nnan\n"), 2), "scores:2: 'nan' is not a score");
  EXPECT_REFUSED(read_scores(folder.write("scores", "1\n"), 2), "there are 1 scores for 2 rows");
}

Model curved_model() {
  Model model;
  model.kind = ModelKind::kAdditive;
  model.fitness = "map";
  model.bias = 0.1;
  model.width = 3;
  model.feature_names = {"", "a \"b\"", "c"};
  model.terms = {{1, 0, {0, 1, 3}, {0, 2, 1}}, {2, 0, {-1, 1}, {0, 1.0 / 3}}};
  return model;
}

TEST(ModelFile, ReadsBackEveryDigit) {
  const Model model = model_from_json(model_to_json(curved_model()), "model.json");
  EXPECT_EQ(model.terms[1].values[1], 1.0 / 3);
  EXPECT_EQ(model.feature_names, curved_model().feature_names);
  EXPECT_EQ(model_to_json(model), model_to_json(curved_model()));
}

TEST(ModelFile, RefusesWhatIsNoModel) {
  const auto edited = [](std::string_view from, std::string_view to) {
    std::string text = model_to_json(curved_model());
    return model_from_json(text.replace(text.find(from), from.size(), to), "model.json");
  };
  EXPECT_REFUSED(edited("\"format\": 1", "\"format\": 2"), "model.json: the model has format 2");
  EXPECT_REFUSED(edited("[0.0,1.0,3.0]", "[0,3,1]"), "the knots do not rise");
  EXPECT_REFUSED(edited("[0.0,1.0,3.0]", "[0,1]"), "a value for each");
  EXPECT_REFUSED(edited("\"id\":2", "\"id\":3"), "a feature id is out of range");
  EXPECT_REFUSED(edited("\"bias\"", "\"offset\""), "'bias' not found");
  EXPECT_REFUSED(edited("]\n}", ""), "parse error at line");
}

TEST(Curve, IsStraightBetweenKnotsAndFlatBeyond) {
  const Term term = curved_model().terms.front();
  EXPECT_THAT((std::vector{term.at(-5), term.at(0.25), term.at(1), term.at(2), term.at(9)}),
              ElementsAre(0, 0.5, 2, 1.5, 1));
}

TEST_F(ParseResult, TakesFeatureNamesInOrderOrById) {
  const auto names = [&](std::string_view text) {
    return read_feature_names(folder.write("names", text), curved_model());
  };
  EXPECT_THAT(names("bm25\r\n\r\npage rank\r\n"), ElementsAre("", "bm25", "page rank"));
  EXPECT_THAT(names("# ids\n2\tage\n1: bm25\n"), ElementsAre("", "bm25", "age"));
  EXPECT_REFUSED(names("bm25\nbm25\n"), "names:2: feature 2 or the name 'bm25' comes twice");
  EXPECT_REFUSED(names("bm25\n"), "feature 2 has no name");
}

}  // namespace
}  // namespace Atoll::rank
