// Names that a person would read as one: those that differ only in their Unicode form, or in letter case.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace Atoll {

// In Unicode's form NFC, so that "é" is the same whether it was typed as one character or as two.
std::string normalised(std::string_view name);

// The same for names that differ only in form or in letter case.
std::string folded(std::string_view name);

// In the form NFKC, in which "m³" is "m3" and wide brackets are plain ones.
std::string plain_forms(std::string_view text);

// The first two of these distinct names that differ only in letter case.
std::optional<std::pair<std::string_view, std::string_view>> find_case_variants(
    std::span<const std::string_view> names);

}  // namespace Atoll
