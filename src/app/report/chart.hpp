// Charts as inline SVG.
#pragma once

#include <string>
#include <vector>

#include "kernels/common/metric.hpp"

namespace Atoll {

using geo::Point;

struct Series {
  std::string name;
  std::vector<Point> points;  // by rising x
};

struct Bar {
  std::string name;
  double value = 0;
};

enum class Scale { kLinear, kLogarithmicIfWide };
enum class ChartSize { kNormal, kSmall };

std::string line_chart(const std::vector<Series>& series, const std::string& x_label,
                       Scale scale = Scale::kLinear, ChartSize size = ChartSize::kNormal);

// One bar a row; negative ones point left.
std::string bar_chart(const std::vector<Bar>& bars, const std::string& unit = "");

}  // namespace Atoll
