#include "tests/toy/partition/problem.hpp"

#include <fmt/ranges.h>

#include "app/report/chart.hpp"
#include "engine/tasks/batch.hpp"
#include "engine/tasks/journal.hpp"
#include "io/line_stream.hpp"
#include "io/output_file.hpp"
#include "support/hash.hpp"
#include "tests/toy/partition/search.hpp"

namespace Atoll::partition {
namespace {

constexpr const char* kAnswerFile = "piles.txt";

std::string line_of(ByteView piles) { return fmt::format("{}\n", fmt::join(piles, " ")); }

// What both modes share.
class PartitionMode : public Mode {
 public:
  CommonOptions& options() override { return options_; }
  Keys keys() override {
    return {{.name = "partition.tries",
             .field = Field(tries_),
             .bounds = {1, 1e9},
             .help = "Random changes in a generation."}};
  }
  void check(const Config& /*config*/) override { check_common_options(options_); }
  std::vector<std::string> result_files() const override { return {kAnswerFile}; }
  Captions captions(const Json& /*result*/) const override {
    return {.measure = "Difference", .program = "toy"};
  }

  std::string cards(const Json& /*result*/, const std::filesystem::path& folder) const override {
    const std::string piles = read_text(folder / kAnswerFile, kAlwaysUtf8);
    return html::card("Weights by pile",
                      bar_chart({{"first", static_cast<double>(std::ranges::count(piles, '0'))},
                                 {"second", static_cast<double>(std::ranges::count(piles, '1'))}}));
  }

 protected:
  CommonOptions options_;
  int tries_ = 1000;
};

class SingleMode : public PartitionMode {
 public:
  Keys keys() override {
    return Keys{data_key("partition.file", file_, "The weights.")} + PartitionMode::keys();
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    const std::string& file = config.text("partition.file");
    const std::string text = read_text(file, config.encoding());
    const Weights weights = with_origin(file, [&] { return parse_weights(text); });
    session.check_data(Hash().add(bytes_of(weights)).value());
    if (needs_default_stop(options_.stop)) resolve(options_.stop.stall, 20);

    HillClimb search(session.context(), weights, tries_);
    const Individual best = session.run(search);
    if (!session.communicator().is_root()) return {};
    write_file(folder / kAnswerFile, line_of(best.genome));
    return {{{"best", best.cost}}, fmt::format("{}\n", best.cost)};
  }

 private:
  std::optional<std::filesystem::path> file_;
};

// An instance a line. A solution is its cost, and then its genome.
class LineBatch : public Batch<Weights> {
 public:
  LineBatch(const Config& config, int tries, std::uint64_t seed)
      : file_(config.paths("batch.input").front()),
        encoding_(config.encoding()),
        tries_(tries),
        seed_(seed) {}

  void rewind() override { lines_.emplace(file_, encoding_); }
  Loader next() override {
    const std::optional<StreamedLine> line = lines_.value().next();
    if (!line) return {};
    return [this, line = *line] {
      return with_origin(fmt::format("{}:{}", file_.string(), line.number),
                         [&] { return parse_weights(line.text); });
    };
  }

  InstanceFacts facts_of(const Weights& weights) const override {
    return {Hash().add(bytes_of(weights)).value()};
  }
  ChunkWeights chunk_weights() const override { return {1, 4}; }

  void solve(const std::vector<Pending>& chunk, Worker& worker,
             const DeliverSolution& deliver) const override {
    for (const Pending& pending : chunk) {
      if (worker.is_cancelled()) return;
      const Weights weights = pending.load();
      const Individual best = improve(weights, first_partition(weights), tries_, seed_, 1);
      deliver({pending.index, ByteWriter().put(best.cost).put_rest(best.genome).take()});
    }
  }

  SolutionFacts facts_of_solution(const Solution& solution) const override {
    return {static_cast<double>(ByteReader(solution.content).get<Cost>()), tries_,
            Hash().add(solution.encode()).value()};
  }

 private:
  std::filesystem::path file_;
  std::string encoding_;
  int tries_;
  std::uint64_t seed_;
  std::optional<LineStream> lines_;
};

class BatchMode : public PartitionMode {
 public:
  void check(const Config& config) override {
    refuse_if(config.paths("batch.input").size() > 1, "batch.input", "give one file");
    PartitionMode::check(config);
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    LineBatch batch(config, tries_, options_.seed);
    Journal journal(folder / Journal::kFileName);
    run_batch(batch, session, journal);
    if (!session.communicator().is_root()) return {};
    std::string lines;
    for (std::int64_t index = 0; index < journal.instances(); ++index) {
      const std::optional<Solution> solution = journal.read(index);
      lines += solution ? line_of(ByteView(solution->content).subspan(sizeof(Cost))) : "\n";
    }
    write_file(folder / kAnswerFile, lines);
    const std::vector<GenerationSummary>& history = session.summary().history;
    return {{{"best", history.empty() ? 0 : history.back().mean}}};
  }
};

}  // namespace

Problem problem() {
  return {.name = "partition",
          .single = [] { return std::make_unique<SingleMode>(); },
          .batch = [] { return std::make_unique<BatchMode>(); },
          .command = RunCommand{"partition", "Split weights into two even piles", "FILE", "partition.file"}};
}

}  // namespace Atoll::partition
