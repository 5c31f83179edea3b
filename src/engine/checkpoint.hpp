// The checkpoint format, which docs/checkpoints.md gives. Where the bytes are kept is the caller's business.
#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <optional>
#include <string>

#include "engine/progress.hpp"
#include "engine/strategy.hpp"
#include "engine/timing.hpp"

namespace Atoll {

struct CheckpointHeader {
  std::string settings;           // the resolved config, which the engine does not read
  std::uint64_t fingerprint = 0;  // of the problem's data
  std::int32_t islands = 0;
  Progress progress;
  Timing timing;
};

// Receives checkpoints, one after another, on the root rank.
class CheckpointSink {
 public:
  virtual ~CheckpointSink() = default;
  // Appends to the checkpoint that is being written.
  virtual void write(ByteView bytes) = 0;
  // Marks it complete.
  virtual void commit() = 0;
};

// With no islands, this is a whole checkpoint, which the caller commits.
void write_checkpoint_header(const CheckpointHeader& header, CheckpointSink& sink);

// The timing with which a job goes on from a checkpoint.
inline Timing continued(Timing earlier, const Timing& this_job) {
  earlier.start_up += this_job.start_up;
  earlier.load += this_job.load;
  return earlier;
}

// Collective. The root rank fetches and writes one island at a time.
void write_checkpoint(const Context& context, Strategy& strategy, const CheckpointHeader& header,
                      CheckpointSink& sink);

// Checks a whole checkpoint and returns its header. Throws RunError if it is damaged, and InputError if it is
// of a later format.
CheckpointHeader verify_checkpoint(std::istream& stream);

class CheckpointReader {
 public:
  // Collective. Reads the header from the root rank's stream. Returns nothing if that stream is null.
  static std::optional<CheckpointReader> open(Communicator& communicator,
                                              std::unique_ptr<std::istream> stream);

  const CheckpointHeader& header() const { return header_; }

  // Collective. Hands each island to the ranks that hold it.
  void load(const Context& context, Strategy& strategy);

 private:
  std::unique_ptr<std::istream> stream_;
  CheckpointHeader header_;
};

}  // namespace Atoll
