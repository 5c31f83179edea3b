// Files that are always whole: written beside their place, synced, then renamed into it.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

#include "support/bytes.hpp"

namespace Atoll {

// Throws RunError, naming the file and the system's reason. Unless committed, the old file stays as it was.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Short pieces are buffered.
  void write(ByteView bytes);

  // The file being replaced, if any, moves to `backup` when that is given.
  void commit(const std::filesystem::path& backup = {});

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::FILE* stream_;
};

// Throws RunError, with the reason in errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace Atoll
