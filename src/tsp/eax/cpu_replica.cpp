#include "tsp/eax/cpu_replica.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "cluster/threads.hpp"
#include "kernels/tsp/eax/breeder.hpp"
#include "kernels/tsp/eax/start.hpp"

namespace Atoll::tsp {
namespace {

// Left uninitialised: these are sized for the worst case, and pages that are never touched cost nothing.
template <class T>
using Room = std::unique_ptr<T[]>;

class CpuReplica : public Replica {
 public:
  CpuReplica(const Population& shape, int threads)
      : population_(shape),
        cities_(shape.graph.cities),
        threads_(threads),
        links_(cities_ * shape.size),
        edge_counts_(cities_ * (kCandidates + kFarCounters)),
        order_(new int[cities_ * shape.owned]),
        position_(new int[cities_ * shape.owned]),
        longest_leg_(new Cost[cities_ * shape.owned]),
        relinks_(new Relink[cities_ * shape.owned]),
        recounts_(new Recount[2 * cities_ * shape.owned]),
        offspring_(shape.owned) {
    population_.links = links_.data();
    population_.edge_counts = edge_counts_.data();
    population_.layouts = {order_.get(), position_.get(), longest_leg_.get()};
    Arena counter;  // breeding needs more than the start
    static_cast<void>(BreedingMemory(counter, shape.graph.cities, 1));
    for (int thread = 0; thread < threads; ++thread) scratch_.emplace_back(new char[counter.ample_used()]);
  }

  void start(const RandomKey& random_key, int first, int count, Cost* lengths) override {
    parallel_for(threads_, count, [&](std::int64_t index, int thread) {
      const auto member = static_cast<int>(first + index);
      Arena arena(scratch_[thread].get());
      Starter<SerialTeam> starter({}, population_.graph, {arena, population_.graph.cities}, population_.size);
      lengths[index] = install(member, starter.draw(Random(random_key, member, Purpose::kInitial)));
    });
  }

  Cost install(int member, const int* tour) override {
    return population_.install(SerialTeam(), member, tour);
  }

  void breed(const GenerationPlan& plan, const Mating* matings) override {
    relink_count_ = recount_count_ = 0;
    parallel_for(threads_, population_.owned, [&](std::int64_t index, int thread) {
      Arena arena(scratch_[thread].get());
      const auto member = static_cast<int>(population_.first_owned + index);
      offspring_[index] = Breeder<SerialTeam>({}, population_, plan, {arena, population_.graph.cities, 1},
                                              member, matings[index])
                              .breed({{relinks_.get(), &relink_count_}, {recounts_.get(), &recount_count_}});
    });
    apply({relinks_.get(), std::size_t(relink_count_)}, {recounts_.get(), std::size_t(recount_count_)});
  }

  void collect(Offspring* offspring) override { std::ranges::copy(offspring_, offspring); }
  Edits edits() override {
    return {{relinks_.get(), relinks_.get() + relink_count_},
            {recounts_.get(), recounts_.get() + recount_count_}};
  }
  void apply(const Edits& edits) override { apply(edits.relinks, edits.recounts); }

  std::vector<int> order(int member) override {
    return {population_.layout_of(member).order, population_.layout_of(member).order + cities_};
  }
  std::vector<Links> links(int member) override {
    return {population_.links_of(member), population_.links_of(member + 1)};
  }
  std::vector<int> edge_counts() override { return edge_counts_; }

 private:
  // The counters are few and stay in one core's cache. The links are many, so each store would wait for
  // memory.
  void apply(std::span<const Relink> relinks, std::span<const Recount> recounts) {
    constexpr std::size_t kPerTask = 1024;
    const auto tasks = static_cast<std::int64_t>(divide_up(relinks.size(), kPerTask));
    parallel_for(threads_, 1 + tasks, [&](std::int64_t task, int) {
      if (task == 0) {
        for (const Recount recount : recounts) edge_counts_[recount.counter()] += recount.change();
        return;
      }
      const std::size_t first = (task - 1) * kPerTask;
      const std::span batch = relinks.subspan(first, std::min(kPerTask, relinks.size() - first));
      for (const Relink& relink : batch) __builtin_prefetch(&relink.place_in(population_), 1, 2);
      for (const Relink& relink : batch) relink.place_in(population_) = relink.links;
    });
  }

  Population population_;
  std::size_t cities_;
  int threads_;
  std::vector<Links> links_;
  std::vector<int> edge_counts_;
  Room<int> order_;
  Room<int> position_;
  Room<Cost> longest_leg_;
  Room<Relink> relinks_;
  Room<Recount> recounts_;
  int relink_count_ = 0;
  int recount_count_ = 0;
  std::vector<Offspring> offspring_;
  std::vector<Room<char>> scratch_;
};

}  // namespace

std::unique_ptr<Replica> make_cpu_replica(const Population& shape, int threads) {
  return std::make_unique<CpuReplica>(shape, threads);
}

}  // namespace Atoll::tsp
