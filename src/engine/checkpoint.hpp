// The checkpoint file. docs/checkpoints.md gives the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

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

// Collective. The root rank writes, taking one island at a time; the old file becomes the previous one.
void write_checkpoint(const Context& context, Strategy& strategy, const CheckpointHeader& header,
                      const std::filesystem::path& folder);

bool has_checkpoint(const std::filesystem::path& folder);

class CheckpointReader {
 public:
  // Collective. Opens the newest whole checkpoint in the root rank's folder, if there is any checkpoint.
  // A damaged newest one adds a warning; InputError is thrown when none is whole.
  static std::optional<CheckpointReader> open(Communicator& communicator, const std::filesystem::path& folder,
                                              std::vector<std::string>& warnings);

  // Checks a whole file and returns its header. Throws RunError if it is damaged, and InputError if it is of
  // a later format.
  static CheckpointHeader verify(std::istream& file);

  const CheckpointHeader& header() const { return header_; }

  // Collective. Hands each island to its crew.
  void load(const Context& context, Strategy& strategy);

 private:
  std::ifstream file_;
  CheckpointHeader header_;
};

}  // namespace Atoll
