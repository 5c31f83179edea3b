#include "io/chunks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kOpeningBytes = 1 << 16;
constexpr int kOpeningLines = 64;

}  // namespace

std::string line_limit() {
  return fmt::format(
      "a line is longer than the limit of {} MiB; check that this is text with one record a line",
      kLongestLine >> 20);
}

Chunks::Chunks(const std::filesystem::path& path, const Encoding& encoding, std::size_t chunk_bytes)
    : path_(path), file_(path), decoder_(encoding, path), chunk_bytes_(chunk_bytes) {
  std::string head;
  do {
    append_to(head, std::max(kOpeningBytes, head.size()));
  } while (!exhausted_ && head.size() < kLongestLine && std::ranges::count(head, '\n') < kOpeningLines);
  head_ = std::move(head);
}

std::string_view Chunks::opening() const {
  const std::string_view text = std::string_view(head_).substr(taken_);
  const std::size_t last_break = text.rfind('\n');
  return exhausted_ || last_break == std::string_view::npos ? text : text.substr(0, last_break + 1);
}

void Chunks::skip_lines(std::int64_t count) {
  for (; count > 0; --count) taken_ = head_.find('\n', taken_) + 1;
}

bool Chunks::next(std::string& chunk) {
  chunk = unfinished_;
  unfinished_.clear();
  while (taken_ < head_.size() || !exhausted_) {
    const std::size_t known = chunk.size();
    if (known > kLongestLine) throw InputError(path_, line_limit());
    append_to(chunk, chunk_bytes_);
    const std::size_t last_break = std::string_view(chunk).substr(known).rfind('\n');
    if (last_break == std::string_view::npos) continue;
    unfinished_ = chunk.substr(known + last_break + 1);
    chunk.resize(known + last_break + 1);
    break;
  }
  return !chunk.empty();
}

void Chunks::append_to(std::string& text, std::size_t bytes) {
  if (taken_ < head_.size()) {
    text.append(head_, taken_, bytes);
    taken_ = std::min(taken_ + bytes, head_.size());
    return;
  }
  std::string piece;
  exhausted_ = !file_.append_to(piece, bytes);
  text += decoder_.decode(std::move(piece), exhausted_);
}

}  // namespace Atoll
