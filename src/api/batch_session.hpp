// Batches of any length, for a client that has a Session of its own. Instances stream in and solutions out.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/batch.hpp"
#include "api/session.hpp"
#include "tsp/batch/task.hpp"

namespace Atoll {

struct SourcedItem : BatchItem {
  std::string origin;  // for messages, as in "tours.txt:7"
};

// It is read twice: once to check every instance, and once to solve them.
class BatchSource {
 public:
  // Any thread may call a loader, at any later time.
  using Loader = std::function<SourcedItem()>;

  virtual ~BatchSource() = default;
  // Called before each reading.
  virtual void rewind() = 0;
  // Returns an empty loader after the last instance.
  virtual Loader next() = 0;
};

// Used on the root rank only.
class SolutionStore {
 public:
  virtual ~SolutionStore() = default;
  // Called first. A store that is resumed passes each solution that it has to `found`.
  virtual void open(std::int64_t instances, bool resuming,
                    const std::function<void(const tsp::Solution&)>& found) = 0;
  // Solutions come in any order.
  virtual void add(const std::vector<tsp::Solution>& solutions) = 0;
  // Called with each checkpoint.
  virtual void sync() = 0;
};

RunSummary solve(BatchSource& source, const Options& options, Session& session, SolutionStore& store);

}  // namespace Atoll
