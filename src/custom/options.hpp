// The options of a search for the optimum of a user's own objective. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <optional>

namespace Atoll {

struct CustomOptions {
  std::optional<std::int64_t> horizon;
};

}  // namespace Atoll
