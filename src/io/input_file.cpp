#include "io/input_file.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "io/signature.hpp"
#include "support/errors.hpp"
#include "support/huge_pages.hpp"

namespace Atoll {
namespace {

constexpr unsigned kGzipBufferBytes = 1 << 18;
constexpr std::size_t kMinReadBytes = 1 << 16;
constexpr std::size_t kMaxReadBytes = 1 << 26;
// A gzipped file that unpacks to more than this is measured before more of it is kept.
constexpr std::size_t kMaxUnmeasuredBytes = 1 << 27;

gzFile open_stream(const std::filesystem::path& path) {
  return is_standard_input(path) ? gzdopen(::dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb");
}

// Counting ends once it is past the limit.
std::size_t unpacked_size(const std::filesystem::path& path, std::size_t limit) {
  InputFile file(path);
  std::string piece;
  std::size_t size = 0;
  for (bool more = true; more && size <= limit; size += piece.size()) {
    piece.clear();
    more = file.append_to(piece, kGzipBufferBytes);
  }
  return size;
}

}  // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(open_stream(path_), gzclose) {
  if (!file_)
    throw InputError(path_, fmt::format("cannot open it ({}); check the path", std::strerror(errno)));
  gzbuffer(file_.get(), kGzipBufferBytes);
  if (is_standard_input(path_)) return;
  if (std::filesystem::is_directory(path_)) throw InputError(path_, "this is a folder; name a file");
  if (std::filesystem::is_regular_file(path_)) size_on_disk_ = std::filesystem::file_size(path_);
}

bool InputFile::append_to(std::string& content, std::size_t size) {
  const std::size_t before = content.size();
  content.resize(before + size);
  const std::size_t count = gzfread(content.data() + before, 1, size, file_.get());
  content.resize(before + count);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError(path_, fmt::format("cannot read it ({})", std::strerror(errno)));
  if (status != Z_OK) throw InputError(path_, "the gzip stream is damaged or cut short; copy the file again");
  return count == size;
}

void InputFile::append_rest_to(std::string& content, std::size_t limit) {
  const auto check_size = [&](std::size_t size) {
    if (size <= limit) return;
    refuse_foreign_format(content, path_);
    throw InputError(path_, fmt::format("it holds more than the limit of {} MiB; check that it is the right "
                                        "file, or give a smaller one",
                                        limit >> 20));
  };
  std::size_t full_size = size_on_disk_;
  bool needs_measuring = size_on_disk_ > 0 && gzdirect(file_.get()) == 0;
  for (bool more = true; more;) {
    more = append_to(content, std::clamp(content.size(), kMinReadBytes, kMaxReadBytes));
    if (more && content.size() >= kMaxUnmeasuredBytes && std::exchange(needs_measuring, false))
      full_size = unpacked_size(path_, limit);
    check_size(std::max(content.size(), full_size));
    if (more)  // with room for the last read
      reserve_huge_pages(content, full_size + std::min(full_size, kMaxReadBytes));
  }
}

double InputFile::progress() const {
  if (size_on_disk_ == 0) return 0;
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_on_disk_);
}

std::string read_bytes(const std::filesystem::path& path, std::size_t limit) {
  std::string bytes;
  InputFile(path).append_rest_to(bytes, limit);
  return bytes;
}

std::string read_text(const std::filesystem::path& path, const Encoding& encoding, std::size_t limit) {
  return Decoder(encoding, path).decode(read_bytes(path, limit), /*is_last=*/true);
}

}  // namespace Atoll
