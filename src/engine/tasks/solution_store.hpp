// Where a batch's solutions go.
#pragma once

#include <functional>
#include <vector>

#include "cluster/communicator.hpp"

namespace Atoll {

struct Solution {
  std::int64_t index = 0;  // of its instance
  Bytes content;           // the problem's own

  // As it travels between ranks, and as a journal keeps it.
  Bytes encode() const { return ByteWriter().put(index).put_rest(content).take(); }
  static Solution decode(ByteView bytes) {
    ByteReader reader(bytes);
    return {reader.get<std::int64_t>(), to_bytes(reader.get_rest())};
  }
};

// Used on the root rank only.
class SolutionStore {
 public:
  virtual ~SolutionStore() = default;

  // Called first. A store that is resumed passes each solution that it has to `found`, and takes one for
  // which that throws RunError to be damaged.
  virtual void open(std::int64_t instances, bool resuming,
                    const std::function<void(const Solution&)>& found) = 0;
  // Solutions come in any order.
  virtual void add(const std::vector<Solution>& solutions) = 0;
  // Called with each checkpoint.
  virtual void sync() {}
};

class MemoryStore : public SolutionStore {
 public:
  void open(std::int64_t /*instances*/, bool /*resuming*/,
            const std::function<void(const Solution&)>& /*found*/) override {}
  void add(const std::vector<Solution>& solutions) override {
    for (const Solution& solution : solutions) packed_.put_array(solution.encode());
  }

  // Collective. Hands all solutions over on every rank.
  void share(Communicator& communicator, const std::function<void(const Solution&)>& take) {
    const Bytes packed = communicator.broadcast(packed_.take());
    for (ByteReader reader(packed); !reader.done();) take(Solution::decode(reader.get_view()));
  }

 private:
  ByteWriter packed_;
};

}  // namespace Atoll
