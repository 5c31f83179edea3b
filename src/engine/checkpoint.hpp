// The checkpoint format, which docs/reference/checkpoints.md gives. Where the bytes are kept is the caller's
// business.
#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <optional>
#include <string>

#include "engine/search.hpp"
#include "engine/stopping.hpp"
#include "engine/summary.hpp"

namespace Atoll {

struct CheckpointHeader {
  std::string settings;           // the resolved config, which the engine does not read
  std::uint64_t fingerprint = 0;  // of the problem's data
  std::int32_t parts = 0;         // of the search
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

// With no parts, this is a whole checkpoint, which the caller commits.
void write_checkpoint_header(const CheckpointHeader& header, CheckpointSink& sink);

// Collective. The root rank fetches and writes one part at a time.
void write_checkpoint(Communicator& communicator, Search& search, const CheckpointHeader& header,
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

  // Collective.
  void load(Communicator& communicator, Search& search);

 private:
  std::unique_ptr<std::istream> stream_;
  CheckpointHeader header_;
};

}  // namespace Atoll
