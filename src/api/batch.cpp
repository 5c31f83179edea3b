#include "api/batch.hpp"

#include <fmt/core.h>

#include <utility>

#include "api/batch_session.hpp"
#include "api/checks.hpp"

namespace Atoll {
namespace {

// An Item is a BatchItem or an instance.
template <class Item>
class VectorSource : public BatchSource {
 public:
  explicit VectorSource(const std::vector<Item>& items) : items_(items) {}

  void rewind() override { next_ = 0; }

  Loader next() override {
    if (next_ == items_.size()) return {};
    return [this, index = next_++] {
      return SourcedItem{BatchItem{items_[index]}, fmt::format("instance {}", index)};
    };
  }

 private:
  const std::vector<Item>& items_;
  std::size_t next_ = 0;
};

class MemoryStore : public SolutionStore {
 public:
  void open(std::int64_t /*instances*/, bool /*resuming*/,
            const std::function<void(const tsp::Solution&)>& /*found*/) override {}

  void add(const std::vector<tsp::Solution>& solutions) override {
    for (const tsp::Solution& solution : solutions) put_solution(packed_, solution);
  }

  void sync() override {}

  // Collective.
  std::vector<BatchTour> share(std::size_t instances, Communicator& communicator) {
    const Bytes packed = communicator.broadcast(packed_.take());
    std::vector<BatchTour> tours(instances);
    for (ByteReader reader(packed); !reader.done();) {
      tsp::Solution solution = tsp::get_solution(reader);
      tours[solution.index] = {std::move(solution.tour), solution.length,
                               solution.passable,        solution.runs,
                               solution.mean_length,     solution.worst_length};
    }
    return tours;
  }

 private:
  ByteWriter packed_;
};

template <class Item>
BatchResult solve_vector(const std::vector<Item>& batch, const Options& options, Observer& observer,
                         Communicator* communicator) {
  BatchResult result;
  run_collectively(communicator, [&](Communicator& ranks) {
    check_batch_options(options);
    Session session(options, observer, ranks);
    VectorSource<Item> source(batch);
    MemoryStore store;
    result.run = solve(source, options, session, store);
    result.tours = store.share(batch.size(), ranks);
  });
  return result;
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
