#include "io/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "io/signature.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

iconv_t open_converter(const std::string& encoding) {
  iconv_t converter = iconv_open(kDefaultEncoding, encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) != -1) return converter;
  throw InputError(fmt::format("there is no encoding {}; give one that `iconv -l` lists", quote(encoding)));
}

}  // namespace

Decoder::Decoder(Encoding encoding, std::filesystem::path file)
    : encoding_(std::move(encoding)),
      file_(std::move(file)),
      converter_(open_converter(encoding_.value_or(kDefaultEncoding)), iconv_close) {}

std::string Decoder::decode(std::string bytes, bool is_last) {
  if (is_at_start_) refuse_foreign_format(bytes, file_);
  std::string text = std::move(bytes.insert(0, std::exchange(undecoded_, {})));
  // Converting would only copy it, which takes a large file as long as parsing does.
  const bool is_decoded = encoding_.value_or(kDefaultEncoding) == kDefaultEncoding && is_ascii(text);
  const bool is_valid = is_decoded || (convert(text) && (!is_last || undecoded_.empty()));
  if (is_at_start_ && !text.empty()) {
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    refuse_foreign_format(text, file_);  // markup may have been behind the mark
    is_at_start_ = false;
  }
  normalise_line_ends(text);
  const std::size_t null = text.find('\0');
  if (!is_valid || null != std::string::npos) refuse(std::string_view(text).substr(0, null));
  if (!is_last) line_ += std::ranges::count(text, '\n');
  return text;
}

bool Decoder::convert(std::string& text) {
  std::string bytes = std::exchange(text, {});
  text.reserve(bytes.size());
  char* input = bytes.data();
  std::size_t input_left = bytes.size();
  int fault = E2BIG;
  for (std::array<char, 1 << 16> buffer; fault == E2BIG;) {
    char* output = buffer.data();
    std::size_t room = buffer.size();
    fault = iconv(converter_.get(), &input, &input_left, &output, &room) == std::size_t(-1) ? errno : 0;
    text.append(buffer.data(), output);
  }
  undecoded_.assign(input, input_left);
  return fault != EILSEQ;
}

// Turns CRLF and a lone CR into LF.
void Decoder::normalise_line_ends(std::string& text) {
  std::size_t kept = follows_carriage_return_ ? 0 : std::min(text.find('\r'), text.size());
  for (const char letter : std::string_view(text).substr(kept)) {
    if (letter != '\n' || !follows_carriage_return_) text[kept++] = letter == '\r' ? '\n' : letter;
    follows_carriage_return_ = letter == '\r';
  }
  text.resize(kept);
}

void Decoder::refuse(std::string_view valid_start) const {
  throw InputError(
      file_, line_ + std::ranges::count(valid_start, '\n'),
      fmt::format("this is not {} text; save the file as UTF-8{}", encoding_.value_or(kDefaultEncoding),
                  encoding_
                      ? ", or name its encoding: encoding=windows-1252 for Excel's CSV, or "
                        "encoding=utf-16 for its \"Unicode text\" (--encoding where a command takes flags)"
                      : ""));
}

}  // namespace Atoll
