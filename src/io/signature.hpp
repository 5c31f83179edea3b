// Recognises, by their first bytes, the formats that people bring in place of text.
#pragma once

#include <filesystem>
#include <string_view>

namespace Atoll {

// Throws InputError, naming the format and how to convert it, if `head` begins a file of such a format.
void refuse_foreign_format(std::string_view head, const std::filesystem::path& file);

}  // namespace Atoll
