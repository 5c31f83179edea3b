#include "engine/run_loop.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "support/hash.hpp"

namespace Atoll {
namespace {

constexpr double kSecondsBetweenKeeps = 2;
// How long ranks may go without hearing from each other, and so how long a signal may wait.
constexpr double kSecondsOfAStint = 0.2;

// What a rank's clock and surroundings ask for. Every rank acts on the strongest stop and on the root's
// chores.
struct Wishes {
  StopReason stop = StopReason::kNone;
  bool checkpoint = false;
  bool keep = false;
};

// A generation as some of the islands, or all of them, have seen it.
struct Stock {
  double seconds = 0;
  std::vector<IslandStatistics> reports;
};

class RunLoop {
 public:
  RunLoop(const Context& context, Strategy& strategy, const RunPlan& plan)
      : context_(context),
        strategy_(strategy),
        plan_(plan),
        watcher_(plan.stop, plan.job,
                 context.communicator.is_root() && !plan.folder.empty() ? plan.folder / "STOP" : "") {}

  Outcome run(CheckpointReader* checkpoint) {
    const bool whole = checkpoint ? resume(*checkpoint) : begin();
    const std::int64_t resumed_from = progress_.now.generation;
    while (stop_ == StopReason::kNone) {
      if (wishes_.keep) keep();
      if (wishes_.checkpoint) save();
      const std::int64_t first = progress_.now.generation + 1;
      const std::int64_t end = first + stint();
      std::vector<Stock> stocks;
      for (std::int64_t generation = first; generation < end; ++generation) {
        strategy_.step(generation);
        if (migrates() && generation % plan_.migration.interval == 0) migrate_now(generation);
        stocks.push_back(take_stock());
      }
      record(first, confer(stocks));
    }
    if (whole) save();
    if (!belongs_in_history(progress_.now.generation)) progress_.history.push_back(progress_.now);
    return {progress_, stop_, champion(), population_hash(), resumed_from};
  }

 private:
  bool begin() {
    const Stopwatch watch;
    StopReason interruption = StopReason::kNone;
    const bool whole = strategy_.initialise([&] {
      interruption = std::ranges::max(context_.communicator.all_gather_values(wish(seconds()).stop));
      return interruption != StopReason::kNone;
    });
    context_.timing.init += watch.seconds();
    record(0, confer({take_stock()}));
    if (!whole) stop_ = interruption;
    return whole;
  }

  bool resume(CheckpointReader& checkpoint) {
    const Stopwatch watch;
    const CheckpointHeader& header = checkpoint.header();
    progress_ = header.progress;
    saved_ = progress_.now.generation;
    earlier_seconds_ = progress_.now.seconds;
    Timing& timing = context_.timing;
    const Timing this_job = std::exchange(timing, header.timing);
    timing.start_up += this_job.start_up;
    timing.load += this_job.load;
    checkpoint.load(context_, strategy_);
    timing.checkpoint += saving_seconds_ = watch.seconds();
    decide(confer({take_stock()}).back());
    return true;
  }

  // The budget is held against the very reading that the result will report, which is the root's.
  Wishes wish(double spent) {
    return {watcher_.poll(context_.communicator.is_root() ? spent : 0, saving_seconds_),
            since_save_.seconds() >= plan_.checkpoint_seconds,
            !kept_ || since_keep_.seconds() >= kSecondsBetweenKeeps};
  }

  // How many generations the ranks can make before they confer, so that one that falls behind for a moment
  // holds nobody up. No stop is ever passed, so the length changes no result.
  std::int64_t stint() const {
    if (plan_.may_converge || !(pace_ > 0)) return 1;
    const std::int64_t interval = plan_.migration.interval;
    std::int64_t most = generations_to_stop(plan_.stop, progress_);
    if (migrates()) most = std::min(most, interval - progress_.now.generation % interval);
    double time = std::min(kSecondsOfAStint, plan_.checkpoint_seconds);
    if (plan_.stop.seconds) time = std::min(time, (*plan_.stop.seconds - progress_.now.seconds) / 2);
    return static_cast<std::int64_t>(std::clamp(time / pace_, 1.0, static_cast<double>(most)));
  }

  Stock take_stock() {
    Stock stock{seconds(), {}};
    for (int island = led().begin; island < led().end; ++island)
      stock.reports.push_back(strategy_.report(island));
    return stock;
  }

  // The one exchange of a stint: every rank's wishes, and every island's reports, timed by the root's clock.
  std::vector<Stock> confer(const std::vector<Stock>& mine) {
    ByteWriter message;
    message.put(wish(mine.back().seconds));
    for (const Stock& stock : mine) message.put(stock.seconds).put_array(stock.reports);
    const std::vector<Bytes> parts = context_.communicator.all_gather(message.take());

    wishes_ = ByteReader(parts.front()).get<Wishes>();
    std::vector<Stock> all(mine.size());
    for (const Bytes& part : parts) {
      ByteReader reader(part);
      wishes_.stop = std::max(wishes_.stop, reader.get<Wishes>().stop);
      for (Stock& stock : all) {
        if (const auto clock = reader.get<double>(); &part == &parts.front()) stock.seconds = clock;
        for (const IslandStatistics& report : reader.get_array<IslandStatistics>())
          stock.reports.push_back(report);
      }
    }
    return all;
  }

  void record(std::int64_t generation, const std::vector<Stock>& stocks) {
    pace_ = (stocks.back().seconds - progress_.now.seconds) / static_cast<double>(stocks.size());
    for (const Stock& stock : stocks) note(generation++, stock);
    if (context_.communicator.is_root()) plan_.show(progress_);
    decide(stocks.back());
  }

  void note(std::int64_t generation, const Stock& stock) {
    const std::vector<IslandStatistics>& reports = stock.reports;
    const Cost best = std::ranges::min(reports, {}, &IslandStatistics::best).best;
    double mean = 0;
    double diversity = 0;
    for (int island = 0; island < std::ssize(reports); ++island) {
      mean += reports[island].mean * context_.archipelago.size_of(island);
      diversity += reports[island].diversity / static_cast<double>(reports.size());
      progress_.evaluations += reports[island].evaluations;
    }
    progress_.now = {generation, stock.seconds, static_cast<double>(best) * strategy_.unit(),
                     mean / context_.archipelago.population() * strategy_.unit(), diversity};
    if (best < progress_.record) {
      progress_.record = best;
      progress_.record_generation = generation;
    }
    if (belongs_in_history(generation)) progress_.history.push_back(progress_.now);
  }

  void decide(const Stock& stock) {
    const bool converged = std::ranges::all_of(stock.reports, &IslandStatistics::converged);
    stop_ = std::max(wishes_.stop, stop_by_progress(plan_.stop, progress_, strategy_.unit() < 0, converged));
  }

  bool migrates() const { return context_.archipelago.islands() > 1 && plan_.migration.migrants > 0; }

  void migrate_now(std::int64_t generation) {
    const Stopwatch watch;
    migrate(context_, strategy_, plan_.migration, generation);
    context_.timing.migrate += watch.seconds();
  }

  void keep() {
    const Individual best = champion();
    if (context_.communicator.is_root() && kept_ != best.cost) plan_.keep(best);
    kept_ = best.cost;
    since_keep_.lap();
  }

  void save() {
    // Saving a generation twice would push the previous checkpoint out, and look like progress to a chain.
    if (plan_.folder.empty() || saved_ == progress_.now.generation) return;
    const Stopwatch watch;
    write_checkpoint(
        context_, strategy_,
        {plan_.settings, plan_.fingerprint, context_.archipelago.islands(), progress_, context_.timing},
        plan_.folder);
    context_.timing.checkpoint += saving_seconds_ = watch.seconds();
    saved_ = progress_.now.generation;
    since_save_.lap();
  }

  Individual champion() {
    std::optional<Individual> best;
    for (int island = led().begin; island < led().end; ++island) {
      Individual candidate = strategy_.champion(island);
      if (!best || candidate.cost < best->cost) best = std::move(candidate);
    }
    const std::vector<Cost> costs =
        context_.communicator.all_gather_values(best ? best->cost : std::numeric_limits<Cost>::max());
    const auto holder = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
    return {costs[holder], context_.communicator.broadcast(best ? std::move(best->genome) : Bytes(), holder)};
  }

  std::uint64_t population_hash() {
    std::vector<std::uint64_t> mine;
    for (int island = led().begin; island < led().end; ++island) mine.push_back(strategy_.hash(island));
    Hash hash;
    for (const Bytes& part : context_.communicator.all_gather(bytes_of(mine))) {
      for (const std::uint64_t island : from_bytes<std::uint64_t>(part)) hash.add(island);
    }
    return hash.value();
  }

  double seconds() const { return earlier_seconds_ + plan_.run.seconds(); }
  Range led() const { return context_.archipelago.led(); }

  const Context& context_;
  Strategy& strategy_;
  const RunPlan& plan_;
  StopWatcher watcher_;
  Progress progress_;
  Wishes wishes_;
  StopReason stop_ = StopReason::kNone;
  double earlier_seconds_ = 0;  // spent by the jobs before this one
  double saving_seconds_ = 0;
  double pace_ = 0;  // seconds a generation, by the root's clock
  Stopwatch since_save_;
  Stopwatch since_keep_;
  std::optional<std::int64_t> saved_;  // the generation on disk
  std::optional<Cost> kept_;
};

}  // namespace

Outcome evolve(const Context& context, Strategy& strategy, const RunPlan& plan,
               CheckpointReader* checkpoint) {
  return RunLoop(context, strategy, plan).run(checkpoint);
}

}  // namespace Atoll
