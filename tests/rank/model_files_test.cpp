// The files of models, scores and feature names.
#include "rank/io/feature_names.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/scores.hpp"
#include "rank/io/trec_files.hpp"
#include "tests/rank/reading.hpp"

namespace Atoll::rank {
namespace {

TEST_F(DataFiles, NamesDocumentsInATrecRun) {
  options.keep_document_names = true;
  const Dataset data = read("0 qid:a 1:1 #docid = GX-1 inc = 1\n0 qid:b 1:1\n1 qid:a 1:1 # d3 and more\n");
  EXPECT_EQ(format_run(to_run(data, std::vector{0.25, 1.0, 0.5}), "my run"),
            "a Q0 d3 1 0.5 my_run\na Q0 GX-1 2 0.25 my_run\nb Q0 2 1 1 my_run\n");
}

TEST_F(DataFiles, TakesScoresPlainOrFromRankLib) {
  EXPECT_THAT(parse_scores("0.5\r\n\r\n-1e2\r\n", "scores", 2), ElementsAre(0.5, -100));
  EXPECT_THAT(parse_scores("7\t0\t0.5\n7\t1\t2\n", "scores", 2), ElementsAre(0.5, 2));
  EXPECT_REFUSED(parse_scores("1\nnan\n", "scores", 2), "scores:2: 'nan' is not a score");
  EXPECT_REFUSED(parse_scores("1\n", "scores", 2), "there are 1 scores for 2 rows");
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
  EXPECT_REFUSED(edited("\"id\":2", "\"id\":3"), "a feature id or a constant is out of range");
  EXPECT_REFUSED(edited("\"bias\"", "\"offset\""), "'bias' not found");
  EXPECT_REFUSED(edited("]\n}", ""), "parse error at line");
}

TEST(Curve, IsStraightBetweenKnotsAndFlatBeyond) {
  const Term term = curved_model().terms.front();
  EXPECT_THAT((std::vector{term.at(-5), term.at(0.25), term.at(1), term.at(2), term.at(9)}),
              ElementsAre(0, 0.5, 2, 1.5, 1));
}

TEST_F(DataFiles, TakesFeatureNamesInOrderOrById) {
  const auto names = [&](std::string_view text) {
    return read_feature_names(folder.write("names", text), curved_model());
  };
  EXPECT_THAT(names("bm25\r\n\r\npage rank\r\n"), ElementsAre("", "bm25", "page rank"));
  EXPECT_THAT(names("# ids\n2\tage\n1: bm25\n"), ElementsAre("", "bm25", "age"));
  EXPECT_REFUSED(names("bm25\nbm25\n"), "names:2: feature 2 or the name 'bm25' comes twice");
  EXPECT_REFUSED(names("bm25\n"), "feature 2 has no name");
}

TEST_F(DataFiles, TakesFeatureNamesFromXgboostsMap) {
  Model model = curved_model();
  const auto names = [&](std::string_view text) {
    return read_feature_names(folder.write("map", text), model);
  };
  EXPECT_THAT(names("0\tbm25\tq\n1\tage\tint\n"), ElementsAre("", "bm25", "age"));
  EXPECT_THAT(names("0 unused q\n1 bm25 q\n2 new i\n"), ElementsAre("unused", "bm25", "new"));
  EXPECT_THAT(names("1 vitamin c\n2 page rank\n"), ElementsAre("", "vitamin c", "page rank"));
  model.first_id = 0;
  EXPECT_THAT(names("0\ta\tq\n1\tb\tfloat\n2\tc\ti\n"), ElementsAre("a", "b", "c"));
}

}  // namespace
}  // namespace Atoll::rank
