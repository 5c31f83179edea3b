#include "app/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/report/html.hpp"

namespace Atoll {
namespace {

constexpr int kWidth = 540;
constexpr int kColours = 6;
constexpr double kLetterWidth = 7.5;
constexpr double kWideRatio = 6;

std::string colour(std::size_t index) { return fmt::format("style=\"color:var(--c{})\"", index % kColours); }

std::string label(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html::escape(text));
}

// A range of values, and where they fall along a side of the chart.
class Axis {
 public:
  Axis(const std::vector<Series>& series, double Point::*coordinate, const AxisStyle& style)
      : categories_(style.categories) {
    for (const Series& one : series) {
      for (const Point& point : one.points) {
        low_ = std::min(low_, point.*coordinate);
        high_ = std::max(high_, point.*coordinate);
      }
    }
    if (!categories_.empty()) {
      low_ = -0.5;
      high_ = static_cast<double>(categories_.size()) - 0.5;
    }
    if (low_ > high_) low_ = high_ = 0;
    if (low_ == high_) high_ += std::max(1.0, std::abs(low_) / 100);
    logarithmic_ = style.scale == Scale::kLogarithmicIfWide && low_ > 0 && high_ > kWideRatio * low_;
  }

  // From 0 to 1.
  double share(double value) const {
    return logarithmic_ ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
  }

  // At most `most` round values.
  std::vector<double> ticks(int most) const {
    std::vector<double> values;
    if (!categories_.empty()) {
      for (std::size_t value = 0; value < categories_.size(); value += 1 + (categories_.size() - 1) / most)
        values.push_back(static_cast<double>(value));
      return values;
    }
    if (logarithmic_) {
      for (double decade = std::floor(std::log10(low_)); decade <= std::log10(high_); ++decade) {
        for (const double factor : {1, 2, 5}) {
          const double value = factor * std::pow(10, decade);
          const bool clear = values.empty() || (share(value) - share(values.back())) * most >= 0.7;
          if (value >= low_ && value <= high_ && clear) values.push_back(value);
        }
      }
      return values;
    }
    const double least_step = (high_ - low_) / most;
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    const double step = power * (least_step < 2 * power ? 2 : least_step < 5 * power ? 5 : 10);
    for (int i = 0; i < most; ++i) {
      const double value = (std::ceil(low_ / step) + i) * step;
      if (value <= high_) values.push_back(value);
    }
    return values;
  }

  std::string name_of(double tick) const {
    return categories_.empty() ? html::number(tick) : categories_[static_cast<std::size_t>(tick)];
  }

 private:
  std::vector<std::string> categories_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
  bool logarithmic_ = false;
};

struct Plot {
  Axis x;
  Axis y;
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  Point place(Point point) const {
    return {std::lerp(left, right, x.share(point.x)), std::lerp(bottom, top, y.share(point.y))};
  }

  // Of the points in one column of pixels, only the first and last are drawn: histories run to millions.
  std::string path(const std::vector<Point>& points) const {
    std::string steps;
    const auto column = [&](std::size_t i) { return std::floor(x.share(points[i].x) * (right - left)); };
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i > 0 && i + 1 < points.size() && column(i - 1) == column(i + 1)) continue;
      const Point at = place(points[i]);
      steps += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'M' : 'L', at.x, at.y);
    }
    return points.size() == 1 ? steps + "h0" : steps;
  }

  std::string markup(const Series& series, std::size_t index) const {
    std::string steps = series.mark == Mark::kLine ? path(series.points) : "";
    if (series.mark != Mark::kLine) {
      for (const Point& point : series.points)
        steps += fmt::format("M{:.1f} {:.1f}h0", place(point).x, place(point).y);
    }
    const char* const kind = series.mark == Mark::kDots   ? "class=\"dots\" "
                             : series.mark == Mark::kSpot ? "class=\"spot\" "
                                                          : "";
    return fmt::format("\n<path {}{} d=\"{}\"><title>{}</title></path>", kind, colour(index), steps,
                       html::escape(series.name));
  }
};

std::string legend(const std::vector<Series>& series) {
  if (series.size() < 2 || series.size() > kColours) return "";
  std::string keys;
  for (std::size_t i = 0; i < series.size(); ++i) {
    keys += fmt::format("<span {}>&#9632; {}</span>", colour(i), html::escape(series[i].name));
  }
  return "<p class=\"legend\">" + keys + "</p>\n";
}

}  // namespace

std::string xy_chart(const std::vector<Series>& series, const AxisStyle& across, const AxisStyle& up,
                     ChartSize size) {
  const bool small = size == ChartSize::kSmall;
  const double width = small ? kWidth / 2 : kWidth;
  const double height = small ? 150 : 200;
  const int ticks = small ? 5 : 6;
  Plot plot{{series, &Point::x, across},
            {series, &Point::y, up},
            0,
            width - 24,
            up.label.empty() ? 8.0 : 24.0,
            height - 36};
  for (const double tick : plot.y.ticks(ticks)) {
    plot.left = std::max(plot.left, kLetterWidth * static_cast<double>(html::number(tick).size() + 1));
  }

  std::string svg = fmt::format("<svg viewBox=\"0 0 {} {}\" role=\"img\">\n", width, height);
  for (const double tick : plot.y.ticks(ticks)) {
    const double y = plot.place({1, tick}).y;
    svg += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)", plot.left, plot.right, y);
    svg += label(plot.left - 6, y + 4, "end", html::number(tick));
  }
  double taken_up_to = -width;
  for (const double tick : plot.x.ticks(ticks)) {
    const std::string name = plot.x.name_of(tick);
    const double x = plot.place({tick, 1}).x;
    const double half_width = kLetterWidth * static_cast<double>(name.size()) / 2;
    if (x - half_width < taken_up_to) continue;
    svg += label(x, plot.bottom + 16, "middle", name);
    taken_up_to = x + half_width;
  }
  svg += label((plot.left + plot.right) / 2, height - 4, "middle", across.label);
  if (!up.label.empty()) svg += label(0, 12, "start", up.label);
  for (std::size_t i = series.size(); i-- > 0;) svg += plot.markup(series[i], i);  // the first on top
  return legend(series) + svg + "</svg>\n";
}

std::string bar_chart(const std::vector<Bar>& bars, const std::string& unit) {
  constexpr double kRow = 20;
  constexpr double kLeft = 110;
  constexpr double kRight = kWidth - 80;
  double low = 0;
  double high = std::numeric_limits<double>::min();
  for (const Bar& bar : bars) {
    low = std::min(low, bar.value);
    high = std::max(high, bar.value);
  }
  const auto place = [&](double value) { return std::lerp(kLeft, kRight, (value - low) / (high - low)); };

  std::string svg;
  double y = 0;
  for (const Bar& bar : bars) {
    svg += label(kLeft - 8, y + 14, "end", bar.name);
    svg += fmt::format(R"(<rect {} x="{:.1f}" y="{}" width="{:.1f}" height="13" rx="2"/>)",
                       colour(bar.value < 0 ? 1 : 0), place(std::min(bar.value, 0.0)), y + 3,
                       std::abs(place(bar.value) - place(0)));
    svg +=
        label(place(std::max(bar.value, 0.0)) + 6, y + 14, "start", html::number(bar.value, 3) + unit) + "\n";
    y += kRow;
  }
  return fmt::format("<svg viewBox=\"0 0 {} {}\" role=\"img\">\n{}</svg>\n", kWidth, y, svg);
}

}  // namespace Atoll
