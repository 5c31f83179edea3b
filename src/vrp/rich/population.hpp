// The members of a day's search, and its rules. It knows nothing of ranks or devices.
//
// The members are annealed while the temperature falls, and now and then the best are copied over the worst.
// The objective `balance` first shortens the longest route, and then lowers the cost of routes that are no
// longer.
#pragma once

#include "vrp/rich/generation.hpp"

namespace Atoll::vrp::rich {

class Population {
 public:
  // The schedule must be resolved. The first two arguments must outlive the population.
  Population(const Prepared& prepared, const VrpOptions& options, std::uint64_t seed, Solution first);

  std::span<Solution> members() { return members_; }
  const Solution& best() const { return best_; }

  // It may change the members, if the generation is the first of a phase.
  Plan plan(std::int64_t generation, double progress);
  // After each generation.
  void select(const Plan& plan);

  // docs/reference/checkpoints.md gives the format.
  void save(ByteWriter& writer) const;
  void load(ByteReader& reader);

 private:
  const Prepared& prepared_;
  const VrpOptions& options_;
  std::uint64_t seed_;
  Solution best_;
  std::vector<Solution> members_;
  int stage_ = 0;  // of the search, at whose end the members were last selected
};

}  // namespace Atoll::vrp::rich
