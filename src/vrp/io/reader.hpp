// Reads VRPLIB and Solomon's text. Whatever Atoll would not honour is refused by its line.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "io/encoding.hpp"
#include "vrp/day.hpp"

namespace Atoll::vrp {

// What an instance's coordinates are.
enum class PointFormat { kPlane, kLatitudeFirst, kLongitudeFirst };

// Whether a text begins as Solomon's does, or as VRPLIB with a fleet's TYPE, or with a CAPACITY and no TYPE.
bool looks_like_instance(std::string_view opening);

// Puts the points on the globe, if the format says so. Throws InputError if they do not fit there.
Instance with_format(Instance instance, std::optional<PointFormat> format);

// Whether a text is meant for these readers, and is no table or JSON.
bool is_instance_text(std::string_view text);

struct VariantInstance {
  Instance instance;
  // If the file has more than an instance holds, this adds that to the instance's day.
  std::function<void(Day&)> vary = {};
};

// The content decides the format. These throw InputError, the last two also for a variant.
VariantInstance parse_variant_instance(std::string_view text, const std::filesystem::path& file);
Instance parse_instance(std::string_view text, const std::filesystem::path& file);
Instance read_instance(const std::filesystem::path& file, const Encoding& encoding);

}  // namespace Atoll::vrp
