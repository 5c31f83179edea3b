#include "tsp/batch/solve.hpp"

#include <fmt/core.h>

#include <utility>

#include "tsp/batch/tour_batch.hpp"
#include "tsp/checks.hpp"

namespace Atoll {
namespace {

// An Item is a BatchItem or an instance.
template <class Item>
class VectorBatch : public tsp::TourBatch {
 public:
  VectorBatch(const std::vector<Item>& items, const Options& options, const Placement& placement)
      : TourBatch(placement), items_(items), options_(options) {}

  void rewind() override { next_ = 0; }
  Loader next() override {
    if (next_ == items_.size()) return {};
    return [this, index = next_++] {
      BatchItem item{items_[index]};
      Options options = options_;
      if (item.tsp) options.tsp = std::move(*item.tsp);
      return with_origin(fmt::format("instance {}", index),
                         [&] { return make_task(std::move(item.instance), std::move(options), placement_); });
    };
  }

 private:
  const std::vector<Item>& items_;
  const Options& options_;
  std::size_t next_ = 0;
};

template <class Item>
BatchResult solve_vector(const std::vector<Item>& items, const Options& options, Observer& observer,
                         Communicator* communicator) {
  return solve_in_new_session(options, observer, communicator, tsp::check_batch_options,
                              [&](Options& checked, Session& session) {
                                VectorBatch<Item> batch(items, checked, session.placement());
                                MemoryStore store;
                                run_batch(batch, session, store);
                                BatchResult result{std::vector<BatchTour>(items.size()), {}};
                                store.share(session.communicator(), [&](const Solution& solution) {
                                  result.tours[solution.index] = tsp::TourSolution::decode(solution.content);
                                });
                                return result;
                              });
}

}  // namespace

BatchResult solve(const std::vector<BatchItem>& batch, const Options& options, Observer& observer,
                  Communicator* communicator) {
  return solve_vector(batch, options, observer, communicator);
}

BatchResult solve(const std::vector<tsp::Instance>& batch, const Options& options, Observer& observer,
                  Communicator* communicator) {
  return solve_vector(batch, options, observer, communicator);
}

}  // namespace Atoll
