#include "tsp/regions/region_solvers.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "cluster/threads.hpp"
#include "support/hash.hpp"
#include "tsp/batch/run_pools.hpp"
#include "tsp/eax/entropy_table.hpp"
#include "tsp/local/chained_search.hpp"
#include "tsp/local/greedy.hpp"
#include "tsp/regions/region.hpp"

namespace Atoll::tsp {
namespace {

class RegionSolver {
 public:
  RegionSolver(const Graph& whole, const Partition& partition, const PassSettings& pass, Worker& worker,
               const Deliver& deliver)
      : whole_(whole), partition_(partition), pass_(pass), worker_(worker), deliver_(deliver) {}

  // A GPU takes all of them at once, and a thread one at a time.
  void solve(std::span<const std::int64_t> indices) const {
    if (worker_.placement().on_gpu()) return evolve(indices);
    for (const std::int64_t& index : indices) {
      if (worker_.is_cancelled()) return;
      if (pass_.solver == PassSolver::kEax) {
        evolve({&index, 1});
      } else {
        search_locally(static_cast<int>(index));
      }
    }
  }

 private:
  std::uint64_t seed_of(const Region& region) const {
    return Hash().add(pass_.seed).add(region.index()).value();
  }

  void search_locally(int index) const {
    const Region region(whole_, partition_, index, kCandidateGroup, 1);
    if (pass_.solver == PassSolver::kGreedy) return send(region.solution(greedy_tour(region.graph()), 1));
    ChainedSearch search({region.graph()}, region.order());
    const std::int64_t kicks = pass_.kicks(region.graph().cities);
    if (kicks > 0) {
      search.descend_from_long_edges();
    } else {
      search.descend_from_all();
    }
    Random random({seed_of(region)}, 0, Purpose::kBreeding);
    for (std::int64_t kick = 0; kick < kicks; ++kick) {
      if (worker_.is_cancelled()) return;
      search.kick(random);
    }
    send(region.solution(search.order(), 1 + kicks));
  }

  void evolve(std::span<const std::int64_t> indices) const {
    const int threads = worker_.placement().threads;
    std::vector<std::unique_ptr<Region>> regions(indices.size());
    parallel_for(threads, std::ssize(indices), [&](std::int64_t at, int /*thread*/) {
      regions[at] = std::make_unique<Region>(whole_, partition_, static_cast<int>(indices[at]), kCandidates,
                                             indices.size() == 1 ? threads : 1);
    });

    const std::vector<Cost> entropy = entropy_table(pass_.effort);
    std::vector<RunSpec> runs;
    runs.reserve(regions.size());
    for (const std::unique_ptr<Region>& region : regions) {
      runs.push_back({.graph = region->graph(),
                      .seed = seed_of(*region),
                      .population = pass_.effort,
                      .children = pass_.children,
                      .adoption = pass_.adoption,
                      .limits = {},
                      .entropy = entropy.data(),
                      .immigrant = region->order().data()});
    }
    std::vector<RunOutcome> outcomes = worker_.tools<RunPools>().evolve(runs);
    parallel_for(threads, std::ssize(outcomes), [&](std::int64_t at, int /*thread*/) {
      RunOutcome& outcome = outcomes[at];
      if (outcome.complete) send(regions[at]->solution(std::move(outcome.order), outcome.evaluations));
    });
  }

  void send(const RegionTour& tour) const {
    ByteWriter message;
    put_region_tour(message, tour);
    deliver_(message.take());
  }

  const Graph& whole_;
  const Partition& partition_;
  const PassSettings& pass_;
  Worker& worker_;
  const Deliver& deliver_;
};

}  // namespace

Chunk chunk_of_regions(const Graph& whole, const Partition& partition, const PassSettings& pass,
                       std::vector<std::int64_t> regions) {
  return [&whole, &partition, &pass, regions = std::move(regions)](Worker& worker, const Deliver& deliver) {
    RegionSolver(whole, partition, pass, worker, deliver).solve(regions);
  };
}

}  // namespace Atoll::tsp
