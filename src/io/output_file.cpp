#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

namespace Atoll {
namespace {

// Makes renames outlast a power cut. Some file systems cannot, and either name holds a whole file anyway.
void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)),
      draft_(path_.string() + ".part"),
      descriptor_(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  ::unlink(draft_.c_str());
}

void OutputFile::write(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void OutputFile::commit(const std::filesystem::path& backup) {
  if (::fsync(descriptor_) != 0 || ::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!backup.empty() && std::rename(path_.c_str(), backup.c_str()) != 0 && errno != ENOENT) fail();
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  if (!backup.empty()) sync_folder(std::filesystem::absolute(path_).parent_path());
}

void OutputFile::fail() const {
  throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  OutputFile file(path);
  file.write(bytes_of(content));
  file.commit();
}

}  // namespace Atoll
