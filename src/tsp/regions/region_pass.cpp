#include "tsp/regions/region_pass.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"
#include "tsp/regions/join.hpp"
#include "tsp/regions/region.hpp"

namespace Atoll::tsp {
namespace {

// A region is skipped if no more than one of this many cities could still profit from the population.
constexpr int kCitiesPerUntriedCity = 10;

// A chunk fills a GPU if it has this many pairs. A larger one only delays its tours.
constexpr std::int64_t kPairsPerGpuChunk = 8192;

// As Pass::done gives them.
std::vector<int> run_lengths(const std::vector<bool>& flags) {
  std::vector<int> lengths{0};
  for (const bool flag : flags) {
    if (flag != (lengths.size() % 2 == 1)) lengths.push_back(0);
    ++lengths.back();
  }
  if (lengths.size() % 2 == 0) lengths.pop_back();
  return lengths;
}

std::vector<bool> flags_of(const std::vector<int>& lengths, std::size_t count) {
  std::vector<bool> flags;
  for (std::size_t run = 0; run < lengths.size(); ++run)
    flags.resize(std::min(flags.size() + lengths[run], count), run % 2 == 0);
  flags.resize(count, lengths.empty());
  return flags;
}

}  // namespace

RegionPass::RegionPass(const Context& context, const Graph& whole, Partition partition, PassSettings pass,
                       WorkerThreads& workers, FailedPopulations& failed)
    : context_(context),
      whole_(whole),
      partition_(std::move(partition)),
      pass_(std::move(pass)),
      workers_(workers),
      failed_(failed),
      sizes_(partition_.regions()),
      solved_(partition_.regions()),
      tours_(partition_.regions()) {
  choose_regions();
}

void RegionPass::choose_regions() {
  const std::vector<bool> wanted = flags_of(pass_.done, sizes_.size());
  parallel_for(context_.placement.threads, partition_.regions(), [&](std::int64_t index, int /*thread*/) {
    const auto region = static_cast<int>(index);
    const int cities = partition_.path_offsets(region).back();
    if (wanted[region] && cities >= Region::kMinCities && !has_stopped_improving(region))
      sizes_[region] = cities;
  });
}

bool RegionPass::has_stopped_improving(int region) const {
  if (!pass_.is_evolution()) return false;
  const std::vector<int> cities = partition_.cities_of(region);
  const auto untried = std::ranges::count_if(cities, [&](int city) { return failed_[city] < pass_.effort; });
  return untried * kCitiesPerUntriedCity < std::ssize(cities);
}

ChunkWeights RegionPass::chunk_weights() const {
  if (pass_.solver != PassSolver::kEax || !context_.placement.on_gpu()) return {1, whole_.cities};
  const std::int64_t full = divide_up<std::int64_t>(kPairsPerGpuChunk * pass_.cities, pass_.effort);
  const std::int64_t total = std::reduce(sizes_.begin(), sizes_.end(), std::int64_t{0});
  const std::int64_t share = total / (std::int64_t{workers_.size()} * context_.communicator.size());
  const std::int64_t weight = std::max<std::int64_t>(1, std::min(full, share) - pass_.cities / 2);
  return {weight, weight};
}

Advance RegionPass::advance() {
  if (!scheduler_) {
    std::vector<std::int32_t> weights = sizes_;
    for (int region = 0; region < partition_.regions(); ++region) weights[region] *= int{!solved_[region]};
    const auto make_chunk = [this](const std::vector<std::int64_t>& regions) {
      return chunk_of_regions(whole_, partition_, pass_, regions);
    };
    scheduler_.emplace(
        context_.communicator, workers_,
        TaskSet{std::move(weights), chunk_weights(), make_chunk, /*deliver_to_all_ranks=*/true});
  }
  const Scheduler::Round round = scheduler_->next_round(StopReason::kNone);
  receive(round.results);
  if (round.stop == StopReason::kNone) return round.results.empty() ? Advance::kNone : Advance::kPartial;
  scheduler_.reset();
  return Advance::kComplete;
}

void RegionPass::receive(const std::vector<Bytes>& results) {
  for (const Bytes& result : results) {
    ByteReader reader(result);
    accept(get_region_tour(reader));
  }
}

void RegionPass::accept(RegionTour tour) {
  solved_[tour.region] = true;
  tours_[tour.region] = std::move(tour);
}

std::optional<PassOutcome> RegionPass::finish() {
  if (scheduler_) receive(scheduler_->next_round(StopReason::kCancelled).results);
  scheduler_.reset();

  PassOutcome outcome{{}, 0, pass_.done, 0};
  std::vector<bool> done = flags_of(pass_.done, sizes_.size());
  bool is_complete = true;
  for (int region = 0; region < partition_.regions(); ++region) {
    outcome.evaluations += tours_[region].evaluations;
    if (solved_[region]) outcome.fraction_solved += static_cast<double>(sizes_[region]) / whole_.cities;
    if (sizes_[region] > 0 && !solved_[region]) done[region] = is_complete = false;
    // A region that would be skipped again may join either run.
    if (sizes_[region] == 0 && region > 0 && !done[region - 1]) done[region] = false;
  }
  if (!is_complete) outcome.done = run_lengths(done);
  // The first tour is needed however little of it has been solved.
  if (!is_complete && outcome.fraction_solved == 0 && pass_.solver != PassSolver::kGreedy)
    return std::nullopt;
  record_failures();
  outcome.cycle = join_regions(partition_, tours_, context_.placement.threads);
  return outcome;
}

void RegionPass::record_failures() {
  const int population = pass_.is_evolution() ? pass_.effort : 0;
  const auto tried =
      static_cast<std::uint16_t>(std::min<int>(population, std::numeric_limits<std::uint16_t>::max()));
  parallel_for(context_.placement.threads, partition_.regions(), [&](std::int64_t region, int /*thread*/) {
    if (!solved_[region]) return;
    for (const int index : partition_.paths_of(static_cast<int>(region))) {
      const Partition::Path& path = partition_.paths()[index];
      // The last city may be another region's too.
      for (int at = path.first; at < path.last; ++at) {
        std::uint16_t& failed = failed_[partition_.cycle()[at]];
        failed = tours_[region].gain > 0 ? 0 : std::max(failed, tried);
      }
    }
  });
}

Bytes RegionPass::save() {
  ByteWriter writer;
  for (int region = 0; region < partition_.regions(); ++region) {
    if (solved_[region]) put_region_tour(writer, tours_[region]);
  }
  return writer.take();
}

void RegionPass::load(ByteView saved) {
  for (ByteReader reader(saved); !reader.done();) {
    RegionTour tour = get_region_tour(reader);
    if (!fits_partition(tour, partition_)) throw RunError("the checkpoint holds a tour that fits no region");
    accept(std::move(tour));
  }
}

}  // namespace Atoll::tsp
