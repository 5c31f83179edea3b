// TREC files, trec_eval's metrics, and the paired test.
#include <cmath>

#include "rank/fusion/fusion_model.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/io/trec_files.hpp"
#include "rank/paired_test.hpp"
#include "tests/common/testing.hpp"

namespace Atoll::rank {
namespace {

constexpr const char* kCleanRun = "q1 Q0 a 1 2.5 t\nq1 Q0 b 2 -1 t\nq2 Q0 a 1 7 t\n";

class TrecFiles : public testing::Test {
 protected:
  std::string run(std::string_view text) const {
    return format_run(read_run(folder.write("run", text)), "t");
  }
  TrecTable qrels(std::string_view text) const { return read_qrels(folder.write("qrels", text)); }

  TemporaryFolder folder;
};

TEST_F(TrecFiles, HarmlessOdditiesChangeNothing) {
  for (const char* const text :
       {kCleanRun, "\xEF\xBB\xBFq1 Q0 a 1 2.5 t\r\nq1 Q0 b 2 -1 t\r\nq2 Q0 a 1 7 t",
        "# by bm25\n\nq1\t0\ta\t9\t25e-1\tx\n q2 0 a 0 +7 y \nq1 0 b 0 -1.0 z\n",
        "qid Q0 docno rank score tag\nq1 Q0 a 1 2.5 t\nq1 Q0 b 2 -1 t\nq2 Q0 a 1 7 t\n"}) {
    EXPECT_EQ(run(text), kCleanRun) << text;
  }
  for (const char* const text :
       {"q 0 a 2\nq 0 b 0\nq 0 a 2\n", "query-id\tcorpus-id\tscore\nq\ta\t2\nq\tb\t0"})
    EXPECT_EQ(format_run(qrels(text), "t"), "q Q0 a 1 2 t\nq Q0 b 2 0 t\n") << text;
}

TEST_F(TrecFiles, AFaultIsNamedWithItsLine) {
  EXPECT_REFUSED(run(""), "there are no rows");
  EXPECT_REFUSED(run("q Q0 a 1 1 t\nq Q0 b 2 1\n"), "run:2: this line has 5 columns");
  EXPECT_REFUSED(run("q Q0 a 1 0,5 t\n"), "run:1: '0,5' is not a score");
  EXPECT_REFUSED(run("q Q0 a 1 nan t\n"), "'nan' is not a score");
  EXPECT_REFUSED(run("q Q0 a 1 1 t\nq Q0 a 2 1 t\n"), "run:2: query 'q' has the document 'a' twice");
  EXPECT_REFUSED(qrels(kCleanRun), "qrels:1: this line has 6 columns; qrels have the four");
  EXPECT_REFUSED(qrels("q 0 a 1\nq 0 a 2\n"), "qrels:2: query 'q' has the document 'a' twice");
  EXPECT_REFUSED(qrels("q 0 a 1001\n"), "over the limit of 1000");
}

// The run ranks c, b, a: a tie goes to the greater name. It misses d, and query 2 is not judged.
TEST(TrecMetrics, FollowTrecEval) {
  const TrecTable run{"run", {{"1", {{"a", 1}, {"b", 1}, {"c", 5}}}, {"2", {{"a", 1}}}}};
  const TrecTable qrels{"qrels", {{"1", {{"a", 3}, {"b", 1}, {"c", -1}, {"d", 2}}}, {"3", {{"a", 1}}}}};
  const Dataset pool = pool_runs({&run, 1}, &qrels);
  const double second = 1 / std::log2(3);
  const std::vector<double> expected{(second + 1.5) / (3 + 2 * second + 0.5), (1.0 / 2 + 2.0 / 3) / 3,
                                     1.0 / 3, 1.0 / 2, 2.0 / 10};
  EXPECT_THAT(evaluate(pool, predict(single_run_model(pool, 1), pool, 1), trec_metrics(10, 2), {}, {}),
              testing::Pointwise(testing::DoubleEq(), expected));
}

TEST(TrecRuns, AreNamedByWhatDiffersInTheirPaths) {
  EXPECT_THAT(run_names(std::vector<TrecTable>{{"runs/dl19.bm25.run", {}}, {"runs/dl19.bert.run", {}}}),
              testing::ElementsAre("bm25", "bert"));
  EXPECT_THAT(run_names(std::vector<TrecTable>{{"sparse/run.txt", {}}, {"dense/run.txt", {}}}),
              testing::ElementsAre("sparse", "dense"));
}

// The sleep data of Student's paper, for which t is 4.0621.
TEST(PairedTTest, MatchesTheTextbook) {
  std::vector<QueryValue> first;
  for (const double gain : {1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4}) first.push_back({gain + 1, 1});
  std::vector<QueryValue> second(first.size(), {1, 1});
  first.emplace_back();  // a query that is skipped
  second.emplace_back();
  const PairedTest test = paired_test(first, second);
  EXPECT_DOUBLE_EQ(test.gain, 1.58);
  EXPECT_NEAR(test.gain - test.margin, 0.7001142, 1e-7);
  EXPECT_NEAR(test.p_value, 0.002833, 1e-6);
  EXPECT_EQ(paired_test(first, first).p_value, 1);
  EXPECT_TRUE(std::isnan(paired_test(std::span(first).first(1), std::span(second).first(1)).p_value));
}

}  // namespace
}  // namespace Atoll::rank
