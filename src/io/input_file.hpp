// Reads users' files, plain or gzipped; the content decides, not the name. The path "-" is standard input.
// Every fault is an InputError that names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "io/encoding.hpp"

struct gzFile_s;

namespace Atoll {

// The limit for a file that is held in memory whole.
inline constexpr std::size_t kMaxFileBytes = std::size_t{4} << 30;

inline bool is_standard_input(const std::filesystem::path& path) { return path == "-"; }

class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  // Appends `size` bytes to `content`. Returns false if the file ended first.
  bool append_to(std::string& content, std::size_t size);

  // Appends all that is left. A file of more than `limit` bytes is refused, if possible before it is read.
  void append_rest_to(std::string& content, std::size_t limit = kMaxFileBytes);

  // The share of the file on disk that has been consumed, from 0 to 1. A pipe stays at 0.
  double progress() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::size_t size_on_disk_ = 0;  // 0 if unknown
};

std::string read_bytes(const std::filesystem::path& path, std::size_t limit = kMaxFileBytes);

// As a Decoder gives it.
std::string read_text(const std::filesystem::path& path, const Encoding& encoding,
                      std::size_t limit = kMaxFileBytes);

}  // namespace Atoll
