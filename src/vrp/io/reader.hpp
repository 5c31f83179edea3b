// Reads VRPLIB and Solomon's text. Whatever Atoll would not honour is refused by its line.
#pragma once

#include <filesystem>
#include <string_view>

#include "io/encoding.hpp"
#include "vrp/instance.hpp"

namespace Atoll::vrp {

// The content decides the format. These throw InputError.
Instance parse_instance(std::string_view text, const std::filesystem::path& file);
Instance read_instance(const std::filesystem::path& file, const Encoding& encoding);

}  // namespace Atoll::vrp
