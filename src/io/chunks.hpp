// A text file of any size, handed out in pieces that end with a whole line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace Atoll {

inline constexpr std::size_t kLongestLine = std::size_t{64} << 20;
// The refusal of a longer one.
std::string line_limit();

// The text is as a Decoder gives it.
class Chunks {
 public:
  Chunks(const std::filesystem::path& path, const Encoding& encoding, std::size_t chunk_bytes);

  // The first lines of the file. Valid until the first call of next().
  std::string_view opening() const;

  // Leaves out some lines of the opening.
  void skip_lines(std::int64_t count);

  // Returns false at the end of the file.
  bool next(std::string& chunk);

  // From 0 to 1.
  double progress() const { return file_.progress(); }

 private:
  void append_to(std::string& text, std::size_t bytes);

  std::filesystem::path path_;
  InputFile file_;
  Decoder decoder_;
  std::size_t chunk_bytes_;
  std::string head_;  // read ahead
  std::size_t taken_ = 0;
  std::string unfinished_;  // the start of the next chunk's first line
  bool exhausted_ = false;
};

}  // namespace Atoll
