// What the host knows of one EAX population. It pairs the members and keeps their lengths, while the tours
// themselves stay in the workers' replicas.
#pragma once

#include <memory>
#include <vector>

#include "cluster/threads.hpp"
#include "engine/strategy.hpp"
#include "kernels/tsp/eax/replica.hpp"
#include "tsp/eax/stage.hpp"
#include "tsp/graph/reduction.hpp"

namespace Atoll::tsp {

class Island {
 public:
  static constexpr int kOnCpu = -1;

  // One of this rank's replicas.
  struct Seat {
    int worker = 0;
    int device = kOnCpu;
    Range owned;
    std::unique_ptr<Replica> replica = nullptr;

    // Makes the seat's GPU current first.
    Replica& use() const;
  };

  Island(const Reduction& reduction, int index, int size);

  int index() const { return index_; }
  int size() const { return static_cast<int>(lengths_.size()); }
  Population shape(Range owned) const;
  const Stage& stage() const { return stage_; }
  std::vector<Seat>& seats() { return seats_; }
  // Whether some members are bred in one replica and must be told to another.
  bool is_shared() const { return seats_.front().owned.size() < size(); }
  // Seats hear the same news at the same time, and only one of them may write it down.
  bool keeps_books(const Seat& seat) const { return &seat == &seats_.front(); }

  // Members that have not been drawn yet are kForbidden long.
  std::vector<Cost>& lengths() { return lengths_; }
  Tour tour(int member) const;
  void replace(int member, const Tour& tour);

  // Shuffles the members into a ring, in which each is parent A to the next one's B.
  void pair_off(const RandomKey& random_key);
  const Mating* matings(Range members) const { return matings_.data() + members.begin; }
  Offspring* offspring(Range members) { return offspring_.data() + members.begin; }
  void end_start();
  void end_generation();

  IslandStatistics report() const;
  std::uint64_t hash() const;
  Bytes save() const;
  void load(ByteView saved);

 private:
  const Reduction& reduction_;
  int index_;
  std::vector<Cost> entropy_;
  std::vector<Seat> seats_;
  std::vector<Cost> lengths_;
  std::vector<Mating> matings_;
  std::vector<Offspring> offspring_;
  Stage stage_;
  double diversity_ = 0;
  std::int64_t evaluations_ = 0;
};

}  // namespace Atoll::tsp
