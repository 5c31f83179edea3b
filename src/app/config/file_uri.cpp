#include "app/config/file_uri.hpp"

#include <fmt/core.h>

#include <charconv>

#include "io/json.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kScheme = "file://";
constexpr std::string_view kUnescaped = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";

}  // namespace

std::string encode_path(const std::string& path) {
  if (replace_invalid_utf8(path) == path) return path;
  std::string uri(kScheme);
  for (const char byte : path) {
    const bool plain = kUnescaped.find(byte) != std::string_view::npos;
    uri += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

std::string decode_path(std::string_view text) {
  if (!text.starts_with(std::string(kScheme) + '/')) return std::string(text);
  std::string path;
  for (std::size_t at = kScheme.size(); at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool escaped = text[at] == '%' && digits.size() == 2 &&
                         std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    path += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += digits.size();
  }
  return path;
}

}  // namespace Atoll
