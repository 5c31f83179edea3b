// What the keys of vehicle routing say.
#pragma once

#include "all_options.hpp"
#include "app/config/keys.hpp"
#include "vrp/io/reader.hpp"

namespace Atoll::vrp {

struct Settings {
  Options options;
  std::optional<std::filesystem::path> file;
  std::optional<PointFormat> format;
  std::optional<std::filesystem::path> initial;
};

Keys routing_keys(Settings& settings);
Keys routing_batch_keys(Settings& settings);

}  // namespace Atoll::vrp
