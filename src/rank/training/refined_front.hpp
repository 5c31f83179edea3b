// A front's searches in two stages. The *anchors* run side by side, each at one rate and over the whole
// space. Once they have converged, each point of the front in turn gets a short search at its own rate, from
// the best that any earlier search has found for that rate.
#pragma once

#include <functional>
#include <optional>

#include "rank/training/folds.hpp"
#include "rank/training/trainer.hpp"

namespace Atoll::rank {

class RefinedFront : public Folds {
 public:
  // The split whose rate is this multiple of even_rate().
  using SplitAt = std::function<Split(double multiple)>;
  // It must not be collective.
  using TrainerFor = std::function<std::unique_ptr<Trainer>(const Split& split)>;

  // The first anchor is for relevance alone, and the others are at kFrontRates.
  RefinedFront(const IslandContext& context, std::vector<std::unique_ptr<IslandSearch>> anchors,
               SplitAt split_at, TrainerFor trainer_for);

  Advance evolve(std::int64_t generation) override;
  SearchStatus island_status(int island) override;
  // Until the second stage, it is what Folds saves.
  Bytes save_island(int island) override;
  void load_island(int island, ByteView saved) override;

  // Collective. The answers for the points after the first, as far as their searches have begun.
  std::vector<Individual> refined_points();

 private:
  // Only one exists at a time, since each has its own copy of the scored data.
  struct LocalSearch {
    Split split;
    std::unique_ptr<Trainer> trainer = {};
    std::unique_ptr<IslandSearch> search = {};
  };

  // Of the point that is being refined, counted from the one after the first.
  int current_point() const;
  bool is_at_last_point() const;
  void make_local_search();
  // Collective.
  bool has_local_search_converged();

  SplitAt split_at_;
  TrainerFor trainer_for_;
  std::vector<Individual> answers_;  // in the second stage: the anchors', and then the finished points'
  std::optional<LocalSearch> local_;
  bool has_refined_ = false;  // in the latest generation
};

}  // namespace Atoll::rank
