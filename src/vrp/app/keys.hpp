// What the keys of vehicle routing say.
#pragma once

#include "app/config/keys.hpp"
#include "vrp/options.hpp"

namespace Atoll::vrp {

struct Settings {
  Options options;
  std::optional<std::filesystem::path> file;
  std::optional<std::filesystem::path> initial;
};

Keys routing_keys(Settings& settings);

}  // namespace Atoll::vrp
