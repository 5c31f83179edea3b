#include "io/spelling.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <unordered_map>

#include "support/text.hpp"

namespace Atoll {
namespace {

// Bytes that are not UTF-8, as a library's caller may give, stay as they are.
std::string mapped(std::string_view text, int more_options) {
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the options are flags
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | more_options);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
}

}  // namespace

std::string normalised(std::string_view name) { return is_ascii(name) ? std::string(name) : mapped(name, 0); }

std::string folded(std::string_view name) {
  return to_upper(is_ascii(name) ? std::string(name) : mapped(name, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD));
}

std::string plain_forms(std::string_view text) {
  return is_ascii(text) ? std::string(text) : mapped(text, UTF8PROC_COMPAT);
}

std::optional<std::pair<std::string_view, std::string_view>> find_case_variants(
    std::span<const std::string_view> names) {
  std::unordered_map<std::string, std::string_view> by_folded;
  for (const std::string_view name : names) {
    const auto [earlier, is_new] = by_folded.try_emplace(mapped(name, UTF8PROC_CASEFOLD), name);
    if (!is_new) return std::pair(earlier->second, name);
  }
  return std::nullopt;
}

}  // namespace Atoll
