#include "vrp/app/day_cards.hpp"

#include <fmt/core.h>

#include "app/report/html.hpp"
#include "vrp/app/assets.hpp"

namespace Atoll::vrp {
namespace {

constexpr std::size_t kMaxListed = 500;

std::string left_out_card(const PlanView& plan) {
  if (plan.left_out.empty()) return "";
  std::string list;
  for (const PlanView::Step& step :
       std::span(plan.left_out).first(std::min(plan.left_out.size(), kMaxListed)))
    list += fmt::format("<li><b>{}</b>: {}</li>\n", html::escape(step.name), html::escape(step.explanation));
  return html::card(
      "Left out",
      "<ul class=\"rows left-out\">\n" + list + "</ul>\n" +
          (plan.left_out.size() > kMaxListed ? html::paragraph("unassigned.csv has the rest.") : ""),
      html::Width::kFull);
}

}  // namespace

std::string route_label(const PlanView& plan, std::size_t index) {
  return fmt::format(R"(<i class="swatch" style="background:{}"></i>{})", route_colour(index),
                     html::escape(plan.routes[index].name));
}

std::string day_cards(const PlanView& plan) {
  std::string cards = fmt::format("<style>\n{}</style>\n", assets::kDayStyleSheet);
  if (!plan.remark().empty())
    cards += fmt::format("<p class=\"full remark\">{}</p>\n", html::escape(plan.remark()));
  cards += left_out_card(plan);
  if (const std::optional<RouteMap> map = plan.map()) cards += map->card();
  return plan.routes.empty() ? cards : cards + timeline_card(plan) + driver_sheets(plan);
}

}  // namespace Atoll::vrp
