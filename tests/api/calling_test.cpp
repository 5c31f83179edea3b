// What holds for every call of the API, whatever the problem.
#include <csignal>
#include <future>
#include <thread>

#include "tests/api/examples.hpp"

namespace Atoll {
namespace {

using Solver = std::function<RunSummary(const Options&, Observer&)>;

const std::map<std::string, Solver>& solvers() {
  static const tsp::Instance cities = tsp::instance_from_points(random_points(400));
  static const RankingData judged{JudgedArrays().dataset()};
  static const std::map<std::string, Solver> by_name{
      {"eax",
       [](const Options& options, Observer& observer) { return solve(cities, options, observer).run; }},
      {"classic",
       [](Options options, Observer& observer) {
         options.ga.crossover = Crossover::kOrder;
         return solve(cities, options, observer).run;
       }},
      {"ranker",
       [](const Options& options, Observer& observer) { return solve(judged, options, observer).run; }},
      {"custom",
       [](const Options& options, Observer& observer) { return solve(bowl(), options, observer).run; }},
  };
  return by_name;
}

class EverySolver : public testing::TestWithParam<std::string> {
 protected:
  static RunSummary run(const Options& options, Observer& observer = Observer::none()) {
    return solvers().at(GetParam())(options, observer);
  }

  static void expect_threads_agree(const Options& options) {
    const auto hash_for = [&](int seed) {
      Options seeded = options;
      seeded.seed = seed;
      return run(seeded).population_hash;
    };
    std::vector<std::future<std::uint64_t>> calls(4);
    for (int seed = 0; seed < 4; ++seed) calls[seed] = std::async(std::launch::async, hash_for, seed);
    for (const auto& call : calls) call.wait();
    for (int seed = 0; seed < 4; ++seed) EXPECT_EQ(calls[seed].get(), hash_for(seed));
    EXPECT_NE(hash_for(0), hash_for(1));
  }
};

INSTANTIATE_TEST_SUITE_P(Api, EverySolver, testing::Values("eax", "classic", "ranker", "custom"),
                         [](const auto& instance) { return instance.param; });

TEST_P(EverySolver, GivesFourThreadsAtOnceWhatEachGetsAlone) {
  Options options = brief();
  options.threads = 2;
  expect_threads_agree(options);
}

TEST_P(EverySolver, SharesAGpuAmongFourThreads) {
  SKIP_WITHOUT_GPU();
  Options options = brief();
  options.device.reset();
  expect_threads_agree(options);
}

struct Canceller : Observer {
  void progress(const GenerationSummary& latest, std::optional<double> /*fraction*/) override {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    last = latest;
  }
  bool cancelled() override { return last.generation >= 2; }

  std::thread::id caller = std::this_thread::get_id();
  GenerationSummary last;
};

TEST_P(EverySolver, IsCancelledFromTheObserverAndKeepsItsAnswer) {
  Options options = brief(4'000'000'000);
  options.threads = 2;
  Canceller observer;
  const RunSummary cancelled = run(options, observer);
  EXPECT_EQ(cancelled.stopped_by, StopReason::kCancelled);
  EXPECT_EQ(cancelled.generations, observer.last.generation);
  EXPECT_EQ(cancelled.population_hash, run(brief(cancelled.generations)).population_hash);
}

TEST_P(EverySolver, PassesOnAnObserversExceptionAndCanBeCalledAgain) {
  struct Thrower : Observer {
    bool cancelled() override { throw std::domain_error("from the observer"); }
  } observer;
  const std::uint64_t before = run(brief()).population_hash;
  EXPECT_THROW(run(brief(), observer), std::domain_error);
  EXPECT_EQ(run(brief()).population_hash, before);
}

TEST_P(EverySolver, WritesNoFilePrintsNothingAndLeavesSignalsAlone) {
  const auto handlers = [] {
    std::vector<void (*)(int)> installed;
    for (int signal = 1; signal < NSIG; ++signal) {
      struct sigaction action {};
      sigaction(signal, nullptr, &action);
      installed.push_back(action.sa_handler);
    }
    return installed;
  };
  const TemporaryFolder folder;
  const std::filesystem::path home = std::filesystem::current_path();
  const auto before = handlers();
  std::filesystem::current_path(folder.path());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  run(brief());
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  std::filesystem::current_path(home);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_EQ(handlers(), before);
}

TEST_P(EverySolver, ReturnsOptionsThatRepeatTheRun) {
  Options options = brief(2);
  options.ga.population.reset();
  const RunSummary first = run(options);
  EXPECT_TRUE(first.options.ga.population && first.options.islands.count && first.options.ga.crossover);
  Options repeat = first.options;
  repeat.threads = 2;
  EXPECT_EQ(run(repeat).population_hash, first.population_hash);
}

TEST_P(EverySolver, RefusesContradictoryOptionsByName) {
  Options options = brief();
  options.islands.count = 13;
  EXPECT_REFUSED(run(options), "islands.count: each island needs two individuals and there are 24 in all");
  options = brief();
  options.stop.target = NAN;
  EXPECT_REFUSED(run(options), "stop.target: it cannot be nan");
}

}  // namespace
}  // namespace Atoll
