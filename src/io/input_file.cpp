#include "io/input_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose) {
  if (!file_)
    throw InputError(path_, fmt::format("cannot open it ({}); check the path", std::strerror(errno)));
  if (std::filesystem::is_directory(path_)) throw InputError(path_, "this is a folder; name a file");
  gzbuffer(file_.get(), 1 << 18);
}

std::size_t InputFile::read(char* buffer, std::size_t size) {
  const std::size_t count = gzfread(buffer, 1, size, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError(path_, fmt::format("cannot read it ({})", std::strerror(errno)));
  if (status != Z_OK) throw InputError(path_, "the gzip stream is damaged or cut short; copy the file again");
  return count;
}

double InputFile::progress() const {
  std::error_code unknown;
  const auto size = std::filesystem::file_size(path_, unknown);
  return unknown || size == 0 ? 0 : static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size);
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  InputFile file(path);
  std::string content;
  for (std::size_t piece = 1 << 16;; piece = std::min(2 * piece, std::size_t{1} << 26)) {
    const std::size_t before = content.size();
    content.resize(before + piece);
    content.resize(before + file.read(content.data() + before, piece));
    if (content.size() > limit) {
      throw InputError(path, fmt::format("it holds more than the limit of {} MiB", limit >> 20));
    }
    if (content.size() < before + piece) return normalise_text(std::move(content));
  }
}

}  // namespace Atoll
