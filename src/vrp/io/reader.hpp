// Reads VRPLIB and Solomon's text. Whatever Atoll would not honour is refused by its line.
#pragma once

#include <filesystem>
#include <string_view>

#include "io/encoding.hpp"
#include "vrp/instance.hpp"

namespace Atoll::vrp {

// What an instance's coordinates are.
enum class PointFormat { kPlane, kLatitudeFirst, kLongitudeFirst };

// Whether a text begins as Solomon's does, or as VRPLIB with a fleet's TYPE, or with a CAPACITY and no TYPE.
bool looks_like_instance(std::string_view opening);

// Puts the points on the globe, if the format says so. Throws InputError if they do not fit there.
Instance with_format(Instance instance, std::optional<PointFormat> format);

// The content decides the format. These throw InputError.
Instance parse_instance(std::string_view text, const std::filesystem::path& file);
Instance read_instance(const std::filesystem::path& file, const Encoding& encoding);

}  // namespace Atoll::vrp
