// Turns a file's bytes into the text that parsers take: UTF-8, with '\n' line ends and no byte-order mark.
#pragma once

#include <iconv.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace Atoll {

// By iconv's name. It is empty for a kind of file that is always UTF-8, whatever the user's data is in.
using Encoding = std::optional<std::string>;
inline const Encoding kAlwaysUtf8 = std::nullopt;
inline constexpr const char* kDefaultEncoding = "utf-8";

// Throws InputError for an unknown encoding, and by its line for text that is not valid.
class Decoder {
 public:
  Decoder(Encoding encoding, std::filesystem::path file);

  // Takes the file's pieces in order. They may be cut anywhere.
  std::string decode(std::string bytes, bool is_last);

 private:
  // Leaves in `undecoded_` what it could not convert. Returns false unless more bytes could complete that.
  bool convert(std::string& text);
  void normalise_line_ends(std::string& text);
  [[noreturn]] void refuse(std::string_view valid_start) const;

  Encoding encoding_;
  std::filesystem::path file_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_;
  std::string undecoded_;
  bool is_at_start_ = true;
  bool follows_carriage_return_ = false;
  std::int64_t line_ = 1;  // on which the next piece begins
};

}  // namespace Atoll
