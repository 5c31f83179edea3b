#include "app/run/checkpoint_files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "engine/records.hpp"

namespace Atoll {
namespace {

constexpr const char* kNewest = "checkpoint";
constexpr const char* kPrevious = "checkpoint.previous";
constexpr const char* kDamaged = "checkpoint.damaged";

}  // namespace

std::unique_ptr<std::istream> CheckpointFiles::open_newest(Observer& observer) const {
  std::string faults;
  for (const std::filesystem::path& path : {folder_ / kNewest, folder_ / kPrevious}) {
    if (!std::filesystem::exists(path)) continue;
    auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
    try {
      if (!*file) throw ReadFailure(errno, std::generic_category());
      verify_checkpoint(*file);
    } catch (const ReadFailure& failure) {
      throw RunError(fmt::format("cannot read {} ({}); resume once it can be read", path.string(),
                                 failure.code().message()));
    } catch (const RunError& fault) {
      faults += fmt::format("{} is damaged ({}); ", path.string(), fault.what());
      continue;
    }
    if (!faults.empty()) {
      observer.warn(faults + "resuming from the previous checkpoint");
      // Otherwise the next save would make the damaged file the spare.
      std::filesystem::rename(folder_ / kNewest, folder_ / kDamaged);
    }
    file->seekg(0);
    return file;
  }
  if (faults.empty()) return nullptr;
  throw InputError(faults + "restore a copy, or start again with --overwrite");
}

void CheckpointFiles::write(ByteView bytes) {
  if (!draft_) draft_.emplace(folder_ / kNewest);
  draft_->write(bytes);
}

void CheckpointFiles::commit() {
  draft_.value().commit(folder_ / kPrevious);
  draft_.reset();
}

}  // namespace Atoll
