#include "io/encoding.hpp"

#include <wx/convauto.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "io/json.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kMaxUtf8Bytes = 4;  // for one character
constexpr std::string_view kUndefinedIn1252 = "\x81\x8D\x8F\x90\x9D";

bool is_ascii(std::string_view bytes) { return (bits_in_any_byte(bytes) & 0x80) == 0; }

std::optional<Text> convert(std::string_view bytes) {
  static std::mutex mutex;  // wxBase caches its converters without a lock
  const std::lock_guard lock(mutex);
  const wxConvAuto converter(wxFONTENCODING_CP1252);
  const auto wide = std::make_unique_for_overwrite<wchar_t[]>(bytes.size());
  const std::size_t characters = converter.ToWChar(wide.get(), bytes.size(), bytes.data(), bytes.size());
  if (characters == wxCONV_FAILED) return std::nullopt;

  const std::size_t capacity = kMaxUtf8Bytes * characters;
  const auto narrow = std::make_unique_for_overwrite<char[]>(capacity);
  const std::size_t size = wxMBConvStrictUTF8().FromWChar(narrow.get(), capacity, wide.get(), characters);
  if (size == wxCONV_FAILED) return std::nullopt;
  return Text{{narrow.get(), size}, converter.IsUsingFallbackEncoding()};
}

}  // namespace

// wxBase refuses two kinds of file that Atoll has always loaded, so they are completed for it: UTF-16 without
// a byte-order mark, and other code pages' use of the five bytes that Windows-1252 leaves undefined.
std::optional<Text> decode(std::string bytes) {
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
    bytes.insert(0, bytes[0] == 0 ? "\xFE\xFF" : "\xFF\xFE");
  // Decoding would leave ASCII as it is, at five times the memory.
  if (is_ascii(bytes)) return Text{std::move(bytes)};
  if (std::optional<Text> text = convert(bytes)) return text;
  std::ranges::replace_if(
      bytes, [](char byte) { return kUndefinedIn1252.find(byte) != std::string_view::npos; }, '?');
  return convert(bytes);
}

std::string to_utf8(std::string_view name) {
  if (is_ascii(name)) return std::string(name);
  // Between spaces, a name's first bytes are no byte-order mark and its last no unfinished character.
  const std::optional<Text> text = convert(' ' + std::string(name) + ' ');
  return replace_invalid_utf8(text ? std::string_view(text->utf8).substr(1, text->utf8.size() - 2) : name);
}

}  // namespace Atoll
