// The batch loop: many instances of one problem, as tasks. Instances stream in and solutions out, so a batch
// may be of any length.
#pragma once

#include <functional>
#include <vector>

#include "engine/session.hpp"
#include "engine/tasks/scheduler.hpp"
#include "engine/tasks/solution_store.hpp"

namespace Atoll {

struct InstanceFacts {
  std::uint64_t fingerprint = 0;  // of all that shapes its solution, the options aside
  std::int32_t weight = 1;        // as in TaskSet, and positive
};

struct SolutionFacts {
  double value = 0;  // in the user's units
  std::int64_t evaluations = 0;
  std::uint64_t hash = 0;
};

struct BatchChanged : InputError {
  BatchChanged()
      : InputError(
            "the batch's input has changed since it was checked; restore it, and go on with --resume") {}
};

// What the loop needs of a problem. Batch<Task> gives the instances their type back.
class AnyBatch {
 public:
  virtual ~AnyBatch() = default;

  // The instances are read twice, once to check them and once to solve them. This is called before each
  // reading.
  virtual void rewind() = 0;
  virtual ChunkWeights chunk_weights() const = 0;
  // Throws RunError for bytes that are no solution.
  virtual SolutionFacts facts_of_solution(const Solution& solution) const = 0;

  virtual std::function<InstanceFacts()> check_next() = 0;
  virtual Chunk make_chunk(const std::vector<std::int64_t>& indices) = 0;

  // The first reading notes each instance in turn, and every later one must find the same. Any thread may
  // check.
  void note_checked(std::uint64_t fingerprint) { fingerprints_.push_back(fingerprint); }
  void check_unchanged(std::int64_t index, std::uint64_t fingerprint) const {
    if (index >= std::ssize(fingerprints_) || fingerprints_[index] != fingerprint) throw BatchChanged();
  }

 private:
  std::vector<std::uint64_t> fingerprints_;
};

// A Task is an instance that has passed its checks. Workers call the const members.
template <class Task>
class Batch : public AnyBatch {
 public:
  // Any thread may call it, at any later time. Throws InputError for a bad instance.
  using Loader = std::function<Task()>;
  struct Pending {
    std::int64_t index;
    Loader load;
  };
  using DeliverSolution = std::function<void(const Solution&)>;

  // Returns an empty loader after the last instance.
  virtual Loader next() = 0;
  virtual InstanceFacts facts_of(const Task& task) const = 0;
  // As a Chunk does. A solution must depend on its own instance and on the options alone.
  virtual void solve(const std::vector<Pending>& chunk, Worker& worker,
                     const DeliverSolution& deliver) const = 0;

 private:
  std::function<InstanceFacts()> check_next() final {
    Loader load = next();
    if (!load) return {};
    return [this, load = std::move(load)] { return facts_of(load()); };
  }

  Chunk make_chunk(const std::vector<std::int64_t>& indices) final {
    std::vector<Pending> chunk;
    for (const std::int64_t index : indices) {
      Loader load;
      for (; fetched_ <= index; ++fetched_) load = next();
      if (!load) throw BatchChanged();
      chunk.push_back({index, [this, index, load = std::move(load)] {
                         Task task = load();
                         check_unchanged(index, facts_of(task).fingerprint);
                         return task;
                       }});
    }
    return [this, chunk = std::move(chunk)](Worker& worker, const Deliver& deliver) {
      solve(chunk, worker, [&](const Solution& solution) { deliver(solution.encode()); });
    };
  }

  std::int64_t fetched_ = 0;  // in the second reading
};

// Collective. Checks every instance, and then solves those that the store lacks.
void run_batch(AnyBatch& batch, Session& session, SolutionStore& store);

}  // namespace Atoll
