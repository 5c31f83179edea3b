#include "engine/evolution/cma_es.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cluster/blocks.hpp"
#include "engine/evolution/cma_island.hpp"
#include "kernels/common/gpu.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {
namespace {

constexpr int kGenerationsPerValidation = 4;

class CmaEs : public IslandSearch {
 public:
  CmaEs(const IslandContext& context, CmaProblem problem)
      : IslandSearch(context),
        problem_(std::move(problem)),
        dimension_(problem_.bounds.size()),
        led_(context.archipelago.led()) {
    if (led_.size() == 0) return;
    for (int island = led_.begin; island < led_.end; ++island) {
      const int first = members_.empty() ? 0 : members_.back().end;
      members_.push_back({first, first + context.archipelago.size_of(island)});
    }
    require_memory();
    points_.resize(size() * dimension_);
    costs_.resize(size());
    for (int island = led_.begin; island < led_.end; ++island)
      islands_.emplace_back(problem_, context.archipelago.size_of(island), RandomKey{context.seed, island});

    scorers_.resize(std::max<std::size_t>(context.placement.gpus.size(), 1));
    on_each_worker([&](int worker) {
      scorers_[worker] = problem_.make_scorer();
      if (worker == 0 && problem_.make_validator) validator_ = problem_.make_validator();
    });
    if (validator_) validated_.resize(islands_.size());
  }

  double unit() const override { return problem_.unit; }
  bool may_converge() const override { return problem_.early_stopping.patience > 0; }

  bool initialise(const Interrupted& /*interrupted*/) override {
    if (islands_.empty()) return true;
    if (!problem_.start.empty()) offer_start();
    evolve(0);
    return true;
  }

  Advance evolve(std::int64_t generation) override {
    if (islands_.empty()) return Advance::kComplete;
    const int threads = breeding_threads();
    const auto key_of = [&](std::int64_t local) {
      return RandomKey{context_.seed, led_.begin + static_cast<int>(local), generation};
    };
    Stopwatch watch;
    parallel_for(threads, size(), [&](std::int64_t index, int) {
      const auto local = std::ranges::upper_bound(members_, index, {}, &Range::end) - members_.begin();
      const int member = static_cast<int>(index) - members_[local].begin;
      islands_[local].sample(key_of(local), member, &points_[index * dimension_]);
    });
    context_.timing.breed += watch.lap();
    on_each_worker([&](int worker) {
      const Range part = block_range(size(), static_cast<int>(scorers_.size()), worker);
      if (part.size() > 0)
        scorers_[worker](&points_[part.begin * dimension_], part.size(), &costs_[part.begin]);
    });
    context_.timing.evaluate += watch.lap();
    parallel_for(threads, led_.size(), [&](std::int64_t local, int) {
      const Range members = members_[local];
      islands_[local].adapt(key_of(local),
                            {&points_[members.begin * dimension_], members.size() * dimension_},
                            std::span(costs_).subspan(members.begin, members.size()));
    });
    context_.timing.breed += watch.lap();
    for (Validated& validated : validated_) ++validated.record.stalled_generations;
    if (validator_ && generation % kGenerationsPerValidation == 0) validate();
    context_.timing.evaluate += watch.lap();
    return Advance::kComplete;
  }

  SearchStatus island_status(int island) override {
    SearchStatus statistics = island_at(island).statistics();
    statistics.converged = validator_ && validated_at(island).record.has_converged(problem_.early_stopping);
    return statistics;
  }

  // Only the best point migrates. It is where the receiving island's next local restart begins.
  std::vector<Individual> emigrants(int island, int /*count*/) override {
    return {island_at(island).best().as_individual()};
  }

  void immigrants(int island, const std::vector<Individual>& arrivals) override {
    if (!led_.contains(island)) return;
    for (const Individual& arrival : arrivals)
      island_at(island).offer(from_bytes<double>(arrival.genome), arrival.cost);
  }

  Individual champion(int island) override {
    if (!validator_) return island_at(island).best().as_individual();
    return {validated_at(island).record.best_cost, to_bytes(validated_at(island).point)};
  }

  std::uint64_t island_hash(int island) override { return Hash().add(save_island(island)).value(); }

  Bytes save_island(int island) override {
    ByteWriter writer;
    island_at(island).save(writer);
    if (validator_) writer.put(validated_at(island).record).put_array(validated_at(island).point);
    return writer.take();
  }

  void load_island(int island, ByteView saved) override {
    if (!led_.contains(island)) return;
    ByteReader reader(saved);
    island_at(island).load(reader);
    if (!validator_) return;
    validated_at(island) = {reader.get<ValidationRecord>(), load_point(reader, problem_)};
    if (!validated_at(island).record.is_in_range())
      throw RunError("the checkpoint holds a cost out of range");
  }

 private:
  // The point that has done best in validation. It is empty before the first.
  struct Validated {
    ValidationRecord record;
    std::vector<double> point;

    void offer(std::span<const double> candidate, Cost cost, const EarlyStopping& rule) {
      if (point.empty()) {
        record = ValidationRecord::starting_at(cost);
      } else if (cost == record.best_cost || !record.add(cost, rule)) {
        return;
      }
      point.assign(candidate.begin(), candidate.end());
    }
  };

  int size() const { return members_.back().end; }
  CmaIsland& island_at(int island) { return islands_[island - led_.begin]; }
  Validated& validated_at(int island) { return validated_[island - led_.begin]; }

  // Beside a GPU, generations are so short that waiting for a thread on a busy core would outlast them. A CPU
  // needs all threads to score anyway.
  int breeding_threads() const {
    const int threads = context_.placement.threads;
    if (!context_.placement.on_gpu()) return threads;
    return std::max(std::min(led_.size(), threads), useful_threads(threads, std::ssize(points_)));
  }

  void require_memory() const {
    constexpr std::size_t kMatricesPerIsland = 3;
    constexpr std::size_t kVectorsPerSample = 2;
    const std::size_t vectors =
        kVectorsPerSample * size() + kMatricesPerIsland * dimension_ * members_.size();
    const std::size_t needed = vectors * dimension_ * sizeof(double);
    if (needed <= context_.placement.host_memory) return;
    throw InputError(
        fmt::format("the search needs {} MiB on a rank that has {} MiB; lower ga.population or islands.count",
                    needed >> 20, context_.placement.host_memory >> 20));
  }

  void on_each_worker(const std::function<void(int worker)>& body) const {
    context_.placement.on_gpu() ? on_each_gpu(context_.placement.gpus, body) : body(0);
  }

  std::vector<Cost> score_on_first_worker(const PointScorer& scorer,
                                          const std::vector<double>& points) const {
    std::vector<Cost> costs(points.size() / dimension_);
    if (context_.placement.on_gpu()) gpu::select(context_.placement.gpus.front());
    scorer(points.data(), static_cast<int>(costs.size()), costs.data());
    return costs;
  }

  void offer_start() {
    const Cost cost = score_on_first_worker(scorers_.front(), problem_.start).front();
    for (CmaIsland& island : islands_) island.offer(problem_.start, cost);
    if (!validator_) return;
    const Cost validation_cost = score_on_first_worker(validator_, problem_.start).front();
    for (Validated& validated : validated_)
      validated.offer(problem_.start, validation_cost, problem_.early_stopping);
  }

  // An island's candidates are its best point, and its centre, which averages out the noise of the samples.
  void validate() {
    std::vector<double> candidates;
    for (const CmaIsland& island : islands_) {
      for (const std::vector<double>& point : {island.best().values, island.centre()})
        candidates.insert(candidates.end(), point.begin(), point.end());
    }
    const std::vector<Cost> costs = score_on_first_worker(validator_, candidates);
    for (std::size_t index = 0; index < costs.size(); ++index) {
      validated_[index / 2].offer(std::span(candidates).subspan(index * dimension_, dimension_), costs[index],
                                  problem_.early_stopping);
    }
  }

  CmaProblem problem_;
  std::size_t dimension_;
  Range led_;
  std::vector<Range> members_;  // each island's part of `points_` and `costs_`
  std::vector<double> points_;
  std::vector<Cost> costs_;
  std::vector<CmaIsland> islands_;
  std::vector<PointScorer> scorers_;  // by worker
  PointScorer validator_;
  std::vector<Validated> validated_;
};

}  // namespace

std::unique_ptr<IslandSearch> make_cma_es(const IslandContext& context, CmaProblem problem) {
  return std::make_unique<CmaEs>(context, std::move(problem));
}

}  // namespace Atoll
