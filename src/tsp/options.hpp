// The options of tours and their batches, as engine/options.hpp describes options. Installed, and so C++17.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace Atoll {

enum class RouteKind { kClosed, kOpen };
enum class TspMethod { kWhole, kRegions };

// Cities count from 0.
struct TspOptions {
  RouteKind route = RouteKind::kClosed;
  std::optional<int> start;
  std::optional<int> end;
  std::vector<int> initial;  // a tour to start from, unless it is empty
  std::optional<int> children;
  std::optional<double> adoption;
  std::optional<TspMethod> method = {};
  std::optional<std::string> passes = {};
  std::optional<bool> merge = {};
  std::optional<bool> bound = {};
};

struct BatchOptions {
  std::optional<int> seeds;
};

}  // namespace Atoll
