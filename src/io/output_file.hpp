// Files that are always whole: written beside their place, synced, then renamed into it.
#pragma once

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

  void write(ByteView bytes);

  // The file being replaced, if any, moves to `backup` when that is given.
  void commit(const std::filesystem::path& backup = {});

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  int descriptor_;
};

void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace Atoll
