// The data checks leave ordinary data alone: a thousand files of each kind, from a few rows up.
#include <random>

#include "rank/fusion/run_checks.hpp"
#include "rank/io/trec_files.hpp"
#include "rank/training/prepare.hpp"
#include "tests/rank/reading.hpp"

namespace Atoll::rank {
namespace {

constexpr int kFilesOfEachKind = 1000;

class CleanJudgments : public DataFiles {
 protected:
  // The format gets the query, the label, the document, a real, a count and a negative real.
  std::string rows(const char* format, int queries) {
    std::string text;
    for (int query = 1; query <= queries; ++query) {
      for (int document = whole(2, 12); document > 0; --document)
        text +=
            fmt::format(fmt::runtime(format), query, whole(0, 4), document, real(), whole(0, 500), -real()) +
            '\n';
    }
    return text;
  }

  int whole(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
  double real() { return std::uniform_real_distribution()(random_); }

 private:
  std::mt19937 random_{1};
};

TEST_F(CleanJudgments, TrainingAndTestFiles) {
  const std::pair<const char*, const char*> kinds[] = {
      {"qid,label,docid,bm25,clicks,ql\n", "q{0},{1},{2},{3:.4f},{4},{5:.4f}"},
      {"", "{1} qid:{0} 1:{3:.4f} 2:{4} 3:{5:.4f} # d{2}"},
      {"", "{1} qid:{0} 0:{3:.4f} 1:{4} 2:{5:.4f}"},
      {"", "{1}\t{0}\t{3:.4f}\t{4}\t{5:.4f}"}};
  for (const auto& [header, format] : kinds) {
    for (int file = 0; file < kFilesOfEachKind; ++file) {
      const std::string train = header + rows(format, whole(1, file % 2 == 0 ? 3 : 20));
      const std::string test = header + rows(format, whole(1, 5));
      const auto pass_door = [&] {
        Options settings;
        options = {};
        RankingData data{read(train)};
        options.width = data.train.width;
        options.first_id = data.train.first_id;
        options.feature_names = data.train.feature_names;
        options.needed_features = needed_features(data.train, settings.rank);
        data.test = read(test);
        prepare(data, settings, 1, Observer::none());
      };
      ASSERT_NO_THROW(pass_door()) << train << '\n' << test;
    }
  }
}

// The runs are noise, and some of their documents are judged.
TEST_F(CleanJudgments, RunsAndQrels) {
  for (int file = 0; file < kFilesOfEachKind; ++file) {
    const int queries = whole(1, file % 2 == 0 ? 3 : 30);
    const auto make_run = [&] {
      std::string text;
      for (int query = 1; query <= queries; ++query) {
        const int size = whole(2, 12);
        const int first = whole(0, size - 1);
        double score = 20;
        for (int rank = 1; rank <= size; ++rank)
          text += fmt::format("{} Q0 {} {} {:.3f} tag\n", query, (first + rank) % size + 1, rank,
                              score -= 0.01 + real());
      }
      return parse_run(text, "run");
    };
    const std::string qrels = rows("{0} 0 {2} {1}", queries);
    ASSERT_NO_THROW(
        checked_pool(std::vector{make_run(), make_run()}, read_qrels(folder.write("qrels", qrels)), {}))
        << qrels;
  }
}

}  // namespace
}  // namespace Atoll::rank
