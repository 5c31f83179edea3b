// The checkpoints in a run's folder: the newest, and the one before it as a spare.
#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <optional>

#include "engine/checkpoint.hpp"
#include "io/output_file.hpp"
#include "support/observer.hpp"

namespace Atoll {

class CheckpointFiles : public CheckpointSink {
 public:
  explicit CheckpointFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // The newest checkpoint that is not damaged, or null if the folder has none at all. Warns if it passes over
  // a damaged one, and throws InputError if all are.
  std::unique_ptr<std::istream> open_newest(Observer& observer) const;

  void write(ByteView bytes) override;
  void commit() override;

 private:
  std::filesystem::path folder_;
  std::optional<OutputFile> draft_;
};

}  // namespace Atoll
