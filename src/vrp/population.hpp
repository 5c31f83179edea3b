// The members of one instance's search, and its rules. It knows nothing of ranks or devices.
//
// The members are first annealed while the temperature falls. For the rest of the search they breed: in each
// generation, every member's regions attempt grafts from one other member. Throughout the second half, the
// best members are now and then copied over the worst.
#pragma once

#include "vrp/generation.hpp"

namespace Atoll::vrp {

// Less is better.
struct Standing {
  int excess;  // of vehicles
  Cost cost;

  auto operator<=>(const Standing&) const = default;
};

class Population {
 public:
  // The schedule must be resolved. The first two arguments must outlive the population.
  Population(const Prepared& prepared, const VrpOptions& options, std::uint64_t seed, Solution first);

  int size() const { return static_cast<int>(members_.size()); }
  Solution& member(int index) { return members_[index]; }
  const Solution& member(int index) const { return members_[index]; }
  // It may have more routes than there are vehicles.
  const Solution& best() const { return best_; }
  // The best member. All must be current.
  const Solution& leader() const;
  Standing standing(const Solution& solution) const;

  Plan plan(std::int64_t generation, double progress) const;
  // The member and its donor must be current.
  Assignment assignment(int member, const Plan& plan);

  // After each generation, with its best member.
  void keep_best(const Solution& leader);

  // Whether select() is due after this generation. All members must then be current.
  bool ends_stage(const Plan& plan) const;
  void select(const Plan& plan);

  // docs/reference/checkpoints.md gives the format.
  void save(ByteWriter& writer) const;
  void load(ByteReader& reader);

 private:
  // The share of the annealing that is done. It is over 1 while the members breed.
  double annealed_at(double progress) const;

  const Prepared& prepared_;
  const VrpOptions& options_;
  std::uint64_t seed_;
  Solution best_;
  std::vector<Solution> members_;
  int stage_ = 0;  // of the search, at whose end the members were last selected
};

}  // namespace Atoll::vrp
