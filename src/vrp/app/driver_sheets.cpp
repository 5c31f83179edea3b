// A sheet for each driver, which reads on a phone and prints on pages of its own.
#include <fmt/core.h>

#include <cctype>

#include "app/report/html.hpp"
#include "io/headings.hpp"
#include "vrp/app/assets.hpp"
#include "vrp/app/day_cards.hpp"

namespace Atoll::vrp {
namespace {

using Step = PlanView::Step;

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    const bool is_plain = byte < 0x80 && (std::isalnum(byte) != 0 || byte == '-' || byte == '.');
    encoded += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

// Its coordinates, or else its address.
std::string destination_of(const PlanView& plan, const Step& step) {
  if (step.position && plan.is_on_globe)
    return fmt::format("{:.6f},{:.6f}", step.position->y, step.position->x);
  std::string address;
  for (std::size_t column = 0; column < plan.columns.size(); ++column) {
    const std::string& heading = plan.columns[column];
    if (!step.cells[column].empty() && !mentions(heading, {"EMAIL", "MAIL"}) &&
        mentions(heading, {"ADDRESS", "STREET", "POSTCODE", "POSTAL", "ZIP", "CITY", "TOWN"}))
      address += (address.empty() ? "" : ", ") + step.cells[column];
  }
  return address;
}

std::string title_of(const Step& step) {
  std::string name = html::escape(step.name);
  if (step.type == "job" || step.type == "break") return name;
  const char* const verb = step.type == "start"    ? "Start"
                           : step.type == "end"    ? "End"
                           : step.type == "reload" ? "Reload"
                           : step.type == "pickup" ? "Pick up"
                                                   : "Drop off";
  return name.empty() ? verb : fmt::format("{}: {}", verb, name);
}

std::string details_of(const PlanView& plan, const Step& step) {
  std::string html;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty())
      html += fmt::format("<span><small>{}</small> <bdi>{}</bdi></span> ", html::escape(label),
                          html::escape(text));
  };
  for (std::size_t column = 0; step.number > 0 && column < plan.columns.size(); ++column)
    add(plan.columns[column], step.cells[column]);
  if (plan.has_times && plan.moment(step.begins) != plan.moment(step.arrival))
    add("Wait until", plan.moment(step.begins));
  if (plan.has_times && step.leaves > step.begins)
    add(step.type == "break" ? "Until" : "Leave", plan.moment(step.leaves));
  if (step.type != "break") add("Aboard", plan.load(step.load));
  return html;
}

std::string row_of(const PlanView& plan, const Step& step) {
  const std::string destination = destination_of(plan, step);
  const std::string link =
      destination.empty()
          ? ""
          : fmt::format(
                R"(<a href="https://www.google.com/maps/dir/?api=1&amp;destination={}" target="_blank" rel="noreferrer">Navigate</a>)",
                percent_encoded(destination));
  return fmt::format(
      "<li><time>{}</time><b class=\"number\">{}</b><div><b><bdi>{}</bdi></b><br>{}</div>{}</li>\n",
      plan.has_times ? plan.moment(step.arrival) : "", step.number > 0 ? std::to_string(step.number) : "",
      title_of(step), details_of(plan, step), link);
}

std::string summary_of(const PlanView& plan, const PlanView::Route& route) {
  std::string text = fmt::format("{} stop{}", route.stops, route.stops == 1 ? "" : "s");
  if (route.distance) text += ", " + plan.distance(*route.distance);
  const double leaves = route.steps.front().arrival;
  const double arrives = route.steps.back().arrival;
  if (plan.has_times)
    text += fmt::format(", {} to {} ({})", plan.moment(leaves), plan.moment(arrives),
                        plan.duration(arrives - leaves));
  return fmt::format("{}. {}", text, plan.remark());
}

}  // namespace

std::string driver_sheets(const PlanView& plan) {
  std::string html =
      "<h2 class=\"full part\">Drivers' sheets <button class=\"print\">Print all</button></h2>\n";
  for (std::size_t index = 0; index < plan.routes.size(); ++index) {
    const PlanView::Route& route = plan.routes[index];
    html += fmt::format(
        "<section class=\"full sheet\" id=\"sheet{}\" style=\"--route:{}\"><h2>{} <button "
        "class=\"print\">Print</button></h2>\n{}<ol>\n",
        index + 1, route_colour(index), route_label(plan, index), html::paragraph(summary_of(plan, route)));
    for (const Step& step : route.steps) html += row_of(plan, step);
    html += "</ol></section>\n";
  }
  return html + fmt::format("<script>\n{}</script>\n", assets::kPrintScript);
}

}  // namespace Atoll::vrp
