// Each vehicle's day as a bar: driving, waiting, work and breaks.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/report/html.hpp"
#include "vrp/app/day_cards.hpp"
#include "vrp/io/clock.hpp"

namespace Atoll::vrp {
namespace {

// That a phone has room for.
constexpr double kMaxTicks = 6;

class Axis {
 public:
  explicit Axis(const PlanView& plan) {
    const double span = std::max(plan.last_time - plan.first_time, 1.0);
    const double least = span / (kMaxTicks - 1);
    const double unit = !plan.has_seconds ? 1 : least > kHour / 2 ? kHour : kMinute;
    const double power = unit * std::pow(10, std::floor(std::log10(std::max(least / unit, 1.0))));
    for (const double multiple : {10, 5, 3, 2, 1})
      step_ = multiple * power >= least ? multiple * power : step_;
    first_ = std::floor(plan.first_time / power) * power;
    span_ = std::max(plan.last_time - first_, 1.0);
  }

  double percent(double time) const { return 100 * (time - first_) / span_; }

  std::string ticks(const PlanView& plan) const {
    // A label further right would not fit.
    constexpr double kLastPercent = 90;
    std::string html;
    for (int tick = 0; tick <= kMaxTicks && percent(first_ + tick * step_) < kLastPercent; ++tick) {
      const double time = first_ + tick * step_;
      html += fmt::format(R"(<span style="left:{:.2f}%">{}</span>)", percent(time), plan.moment(time));
    }
    return html;
  }

 private:
  double first_ = 0;
  double span_ = 1;
  double step_ = 1;
};

std::string bar_of(const PlanView& plan, const PlanView::Route& route, const Axis& axis) {
  std::string html;
  const auto add = [&](const char* kind, double from, double until, const std::string& what) {
    html +=
        fmt::format(R"(<i class="{}" style="left:{:.2f}%;width:{:.2f}%" title="{}"></i>)", kind,
                    axis.percent(from), axis.percent(until) - axis.percent(from),
                    html::escape(fmt::format("{} to {}: {}", plan.moment(from), plan.moment(until), what)));
  };
  add("drive", route.steps.front().arrival, route.steps.back().arrival, route.name);
  for (const PlanView::Step& step : route.steps) {
    if (step.begins > step.arrival) add("wait", step.arrival, step.begins, "waiting");
    if (step.number > 0) add("work", step.begins, step.leaves, fmt::format("{}. {}", step.number, step.name));
    if (step.type == "break" || step.type == "reload") add("rest", step.begins, step.leaves, step.type);
  }
  return html;
}

}  // namespace

std::string timeline_card(const PlanView& plan) {
  const Axis axis(plan);
  std::string html = "<div class=\"timeline\">\n";
  if (plan.has_times) html += fmt::format("<div></div><div class=\"ticks\">{}</div>\n", axis.ticks(plan));
  for (std::size_t index = 0; index < plan.routes.size(); ++index) {
    html += fmt::format("<a href=\"#sheet{}\">{}</a><div class=\"bar\" style=\"color:{}\">{}</div>\n",
                        index + 1, route_label(plan, index), route_colour(index),
                        plan.has_times ? bar_of(plan, plan.routes[index], axis) : "");
  }
  html += "</div>\n";
  if (plan.has_times)
    html += html::paragraph(
        "Solid blocks are stops, pale ones driving, hatched ones waiting, and grey ones breaks or reloads.");
  return html::card(plan.has_times ? "Timeline" : "Vehicles", html, html::Width::kFull);
}

}  // namespace Atoll::vrp
