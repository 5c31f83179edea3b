#include "tsp/regions/whole_pass.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "support/stopwatch.hpp"
#include "tsp/eax/eax.hpp"
#include "tsp/local/chained_search.hpp"

namespace Atoll::tsp {
namespace {

// Some hundredths of a second.
constexpr int kKicksPerStep = 250;

// All generations of EAX take about this many times as long as the first few.
constexpr int kTimedGenerations = 5;
constexpr double kForecastFactor = 12;

int max_steps(const Pass& pass) { return pass.done.empty() ? std::numeric_limits<int>::max() : pass.done[0]; }

class WholeSearch : public PassRun {
 public:
  WholeSearch(WholeGraphs& graphs, const Cycle& cycle, PassSettings pass)
      : graphs_(graphs),
        pass_(std::move(pass)),
        kicks_(pass_.kicks(static_cast<int>(cycle.size()))),
        order_(graphs.plain().to_graph(cycle)) {}

  Advance advance() override {
    if (!search_ && !begin()) return Advance::kNone;
    Random random({pass_.seed}, steps_, Purpose::kBreeding);
    const std::int64_t first = kicked();
    ++steps_;
    for (std::int64_t kick = first; kick < kicked(); ++kick) search_->kick(random);
    order_ = search_->order();
    return is_over() ? Advance::kComplete : Advance::kPartial;
  }

  Cost length_so_far() const override { return graphs_.plain().view().length_of(order_.data()); }
  Cycle tour_so_far() override { return graphs_.plain().from_graph(order_); }

  std::optional<PassOutcome> finish() override {
    if (steps_ == 0) return std::nullopt;
    return PassOutcome{tour_so_far(), 1 + kicked(),
                       kicked() == kicks_ ? std::vector<int>() : std::vector{steps_}};
  }

  Bytes save() override { return ByteWriter().put(steps_).put_array(order_).take(); }

  void load(ByteView saved) override {
    ByteReader reader(saved);
    steps_ = reader.get<std::int32_t>();
    order_ = reader.get_array<int>();
    if (steps_ < 0 || (steps_ > 0 && is_over()) || !graphs_.is_tour(order_))
      throw RunError("the checkpoint holds a search that no run reaches");
  }

 private:
  std::int64_t kicked() const { return std::min(kicks_, std::int64_t{steps_} * kKicksPerStep); }
  bool is_over() const { return kicked() == kicks_ || steps_ >= max_steps(pass_); }

  // Returns false while the graph is not ready.
  bool begin() {
    const bool is_penalised = pass_.solver == PassSolver::kPenalisedLinKernighan;
    const SearchGraph plain{graphs_.plain().view()};
    const SearchGraph* const graph = is_penalised ? graphs_.penalised() : &plain;
    if (graph == nullptr) return false;
    search_.emplace(*graph, order_);
    if (steps_ == 0 && (is_penalised || kicks_ == 0)) search_->descend_from_all();
    return true;
  }

  WholeGraphs& graphs_;
  PassSettings pass_;
  std::int64_t kicks_;
  std::int32_t steps_ = 0;
  std::vector<int> order_;  // of the graph's cities, after those steps
  std::optional<ChainedSearch> search_;
};

class WholeEvolution : public PassRun {
 public:
  WholeEvolution(const Context& run, const TourSpec& spec, const Cycle& cycle, PassSettings pass)
      : spec_(spec),
        cycle_(cycle),
        pass_(std::move(pass)),
        eax_({{run.communicator, run.placement, pass_.seed, timing_},
              Archipelago(1, pass_.effort, run.communicator.size(), run.communicator.rank())},
             spec, {pass_.children, pass_.adoption}) {}

  Advance advance() override {
    if (!latest_) {
      if (!eax_.initialise_next_batch()) return Advance::kNone;
      eax_.finish_initialisation();
      since_initialised_.emplace();
    } else {
      if (eax_.evolve(generations_ + 1) != Advance::kComplete) return Advance::kNone;
      ++generations_;
    }
    if (!has_immigrant_ &&
        eax_.island(0).stage().admits_immigrant([&] { return eax_.island_status(0).converged; })) {
      eax_.island(0).replace(0, spec_.canonical(cycle_));
      has_immigrant_ = true;
    }
    latest_ = eax_.island_status(0);
    evaluations_ += latest_->evaluations;
    return latest_->converged || generations_ >= max_steps(pass_) ? Advance::kComplete : Advance::kPartial;
  }

  Cost length_so_far() const override { return latest_ ? latest_->best : kForbidden; }
  Cycle tour_so_far() override { return cycle_of(spec_, from_bytes<int>(eax_.champion(0).genome)); }

  bool is_in_last_stage() override { return eax_.island(0).stage().uses_block2(); }

  std::optional<double> forecast() const override {
    if (generations_ != kTimedGenerations || !since_initialised_) return std::nullopt;
    return (kForecastFactor - 1) * since_initialised_->seconds();
  }

  std::optional<PassOutcome> finish() override {
    if (!latest_) return std::nullopt;
    return PassOutcome{tour_so_far(), evaluations_,
                       latest_->converged ? std::vector<int>() : std::vector{generations_}};
  }

  Bytes save() override {
    if (!latest_) return {};
    return ByteWriter()
        .put(generations_)
        .put(evaluations_)
        .put(std::int32_t{has_immigrant_})
        .put_array(eax_.save_island(0))
        .take();
  }

  void load(ByteView saved) override {
    if (saved.empty()) return;
    ByteReader reader(saved);
    generations_ = reader.get<std::int32_t>();
    evaluations_ = reader.get<std::int64_t>();
    has_immigrant_ = reader.get<std::int32_t>() != 0;
    if (generations_ < 0 || generations_ >= max_steps(pass_) || evaluations_ < 0)
      throw RunError("the checkpoint holds a count that no run reaches");
    eax_.load_island(0, reader.get_view());
    latest_ = eax_.island_status(0);
  }

 private:
  const TourSpec& spec_;
  const Cycle& cycle_;
  PassSettings pass_;
  Timing timing_;  // unused: the whole pass counts as evaluation

  Eax eax_;
  bool has_immigrant_ = false;
  std::int32_t generations_ = 0;
  std::int64_t evaluations_ = 0;
  std::optional<Stopwatch> since_initialised_;  // unless the population was loaded
  std::optional<SearchStatus> latest_;          // once there is a population
};

}  // namespace

std::unique_ptr<PassRun> search_whole_tour(WholeGraphs& graphs, const Cycle& cycle, PassSettings pass) {
  return std::make_unique<WholeSearch>(graphs, cycle, std::move(pass));
}

std::unique_ptr<PassRun> evolve_whole_tour(const Context& context, const TourSpec& spec, const Cycle& cycle,
                                           PassSettings pass) {
  return std::make_unique<WholeEvolution>(context, spec, cycle, std::move(pass));
}

}  // namespace Atoll::tsp
