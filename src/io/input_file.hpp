// Reading of users' files, plain or gzipped; the content decides, not the name.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace Atoll {

// Throws InputError, naming the file, when it cannot be opened or its compressed stream is damaged.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  // Fills the buffer unless the file ends first. Returns the bytes read.
  std::size_t read(char* buffer, std::size_t size);

  // The share of the file on disk that has been consumed, from 0 to 1.
  double progress() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

// A whole file as UTF-8 with '\n' line ends, whether it was saved with a BOM, as UTF-16, or with CR or CRLF.
// Refuses more than `limit` bytes of content.
std::string read_text(const std::filesystem::path& path, std::size_t limit = std::size_t{4} << 30);

}  // namespace Atoll
