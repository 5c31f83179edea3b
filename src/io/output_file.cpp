#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "io/descriptor.hpp"

namespace Atoll {
namespace {

// Makes renames outlast a power cut. Some file systems cannot, and either name holds a whole file anyway.
void sync_folder(const std::filesystem::path& folder) {
  const FileDescriptor descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (descriptor.is_open()) ::fsync(descriptor.get());
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), draft_(path_.string() + ".part"), stream_(std::fopen(draft_.c_str(), "wbe")) {
  if (stream_ == nullptr) fail_to_write(path_);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  ::unlink(draft_.c_str());
}

void OutputFile::write(ByteView bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size())
    fail_to_write(path_);
}

void OutputFile::commit(const std::filesystem::path& backup) {
  if (std::fflush(stream_) != 0 || ::fsync(::fileno(stream_)) != 0 ||
      std::fclose(std::exchange(stream_, nullptr)) != 0)
    fail_to_write(path_);
  if (!backup.empty() && std::rename(path_.c_str(), backup.c_str()) != 0 && errno != ENOENT)
    fail_to_write(path_);
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail_to_write(path_);
  if (!backup.empty()) sync_folder(std::filesystem::absolute(path_).parent_path());
}

void fail_to_write(const std::filesystem::path& path) {
  throw RunError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  OutputFile file(path);
  file.write(bytes_of(content));
  file.commit();
}

}  // namespace Atoll
