// Edge assembly crossover as a strategy of the run loop. Every worker of an island holds a replica of it and
// breeds its own share of the pairs; only the winners' edits travel.
#pragma once

#include <deque>
#include <functional>

#include "engine/strategy.hpp"
#include "tsp/eax/island.hpp"

namespace Atoll::tsp {

struct EaxSettings {
  int children = 30;
  double adoption = 0;
  Tour warm_start = {};  // becomes the first member, unless it is empty
};

class Eax : public Strategy {
 public:
  // The route must outlive the strategy.
  Eax(const Context& context, const Route& route, EaxSettings settings);

  double unit() const override { return 1 / reduction_.graph().metric.scale; }
  bool initialise(const Interrupted& interrupted) override;
  void step(std::int64_t generation) override;
  IslandStatistics report(int index) override { return island(index).report(); }
  // A genome is a Tour's bytes.
  std::vector<Individual> emigrants(int index, int count) override;
  Individual champion(int index) override { return emigrants(index, 1).front(); }
  std::uint64_t hash(int index) override { return island(index).hash(); }
  Bytes save(int index) override { return island(index).save(); }
  void immigrants(int index, const std::vector<Individual>& arrivals) override;
  void load(int index, ByteView saved) override { island(index).load(saved); }

  const Reduction& reduction() const { return reduction_; }
  Island& island(int index) { return islands_.at(index - islands_.front().index()); }

 private:
  using SeatTask = std::function<void(Island&, Island::Seat&)>;
  using Tell = std::function<void(Island&, Island::Seat&, ByteWriter&)>;
  using Hear = std::function<void(Island&, Island::Seat&, Range teller, ByteReader)>;

  void make_replicas();
  // Each GPU's thread runs one task after the other for all of that GPU's seats.
  void for_each_seat(std::initializer_list<SeatTask> tasks);
  // Collective. Each seat of a shared island tells a message, and hears those of the island's other seats, on
  // any rank. A teller is known by the members that it owns.
  void confer(const Tell& tell, const Hear& hear);
  void start_batch(int batch, int batch_size);
  void share_winners();

  const Context& context_;
  Reduction reduction_;
  EaxSettings settings_;
  std::deque<Island> islands_;
  Bytes heard_;  // kept, so that a generation needs no fresh pages
};

}  // namespace Atoll::tsp
