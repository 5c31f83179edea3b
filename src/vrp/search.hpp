// The memetic search. In each generation, every member is cut into regions, each region is annealed in one or
// more trials, and the best trial of each is kept. Now and then the worst members give way to children of the
// best. Every rank holds all members, and runs its share of the trials.
#pragma once

#include "engine/search.hpp"
#include "vrp/partition.hpp"
#include "vrp/trials.hpp"

namespace Atoll::vrp {

class MemeticSearch : public Search {
 public:
  // Collective. The options' schedule must be resolved. The first two arguments must outlive the search.
  MemeticSearch(const Prepared& prepared, const Options& options, const Context& context, Solution first);

  double unit() const override { return 1 / prepared_.legs().scale; }
  bool initialise(const Interrupted& interrupted) override;
  Advance advance(std::int64_t generation, double seconds) override;
  bool cut_short() override;
  std::vector<SearchStatus> status() override;
  // Its genome is as to_bytes() gives it. It may have more routes than there are vehicles.
  Individual best() override;
  std::uint64_t hash() override;
  Bytes save(int part) override;
  void load(int part, Bytes saved) override;

 private:
  // A generation in progress.
  struct Generation {
    RandomKey random_key;
    double progress;  // through the cooling, from 0 to 1
    bool is_last;     // of the cooling
    int fleet;
    Annealing annealing;
    std::vector<Partition> partitions = {};  // by member
    std::vector<int> first_regions = {};     // by member, and then all of them
    std::vector<Trial> trials = {};
    std::size_t trials_done = 0;
    std::vector<std::optional<Cost>> changes = {};  // by region, of its best trial so far
    std::vector<Successors> successors = {};        // likewise
  };

  Generation plan(std::int64_t number, double seconds) const;
  void cut(Generation& generation);
  void run_some_trials(Generation& generation);
  void join(Generation& generation);
  void select(const Generation& generation);

  // By which solutions rank before their costs do.
  int excess_of(const Solution& solution) const;
  Cost reported_cost(const Solution& solution) const;

  const Prepared& prepared_;
  const Options& options_;
  Context context_;
  TrialRunner runner_;

  Solution best_;
  std::vector<Solution> members_;
  int stage_ = 0;  // of the cooling, at whose end the members were last selected
  bool has_cooled_ = false;

  std::int64_t iterations_ = 0;  // in the latest generation
  std::optional<Generation> generation_;
  std::vector<Region> regions_;  // of that one
};

}  // namespace Atoll::vrp
