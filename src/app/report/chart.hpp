// Charts as inline SVG.
#pragma once

#include <string>
#include <vector>

#include "kernels/common/metric.hpp"

namespace Atoll {

using geo::Point;

enum class Mark { kLine, kDots, kSpot };

struct Series {
  std::string name;
  std::vector<Point> points;  // for a line, by rising x
  Mark mark = Mark::kLine;
};

struct Bar {
  std::string name;
  double value = 0;
};

enum class Scale { kLinear, kLogarithmicIfWide };
enum class ChartSize { kNormal, kSmall };

struct AxisStyle {
  std::string label;
  Scale scale = Scale::kLinear;
  std::vector<std::string> categories = {};  // the names of the values 0, 1 and so on
};

std::string xy_chart(const std::vector<Series>& series, const AxisStyle& across, const AxisStyle& up,
                     ChartSize size = ChartSize::kNormal);

inline std::string line_chart(const std::vector<Series>& series, const std::string& x_label,
                              Scale scale = Scale::kLinear, ChartSize size = ChartSize::kNormal) {
  return xy_chart(series, {x_label}, {"", scale}, size);
}

// One bar a row; negative ones point left.
std::string bar_chart(const std::vector<Bar>& bars, const std::string& unit = "");

}  // namespace Atoll
