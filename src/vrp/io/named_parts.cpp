#include "vrp/io/named_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::vrp {
namespace {

enum Part {
  kDepotPoint,
  kPoints,
  kDemands,
  kCapacity,
  kWindows,
  kService,
  kOutput,
  kNodeFlag,
  kCost,
  kParts
};

// Of LEHD, ML4CO-Kit and RL4CO.
constexpr std::pair<std::string_view, Part> kNames[] = {
    {"DEPOT", kDepotPoint},  {"DEPOTS", kDepotPoint}, {"CUSTOMER", kPoints},      {"POINTS", kPoints},
    {"LOCS", kPoints},       {"LOC", kPoints},        {"DEMAND", kDemands},       {"DEMANDS", kDemands},
    {"CAPACITY", kCapacity}, {"TW", kWindows},        {"TIME_WINDOWS", kWindows}, {"SERVICE", kService},
    {"DURATIONS", kService}, {"OUTPUT", kOutput},     {"NODE_FLAG", kNodeFlag},   {"COST", kCost}};

std::optional<Part> part_named(std::string_view name) {
  const auto* const found =
      std::ranges::find(kNames, to_upper(name), &std::pair<std::string_view, Part>::first);
  return found == std::end(kNames) ? std::nullopt : std::optional(found->second);
}

// With the quotes that a spreadsheet may put round every cell.
constexpr std::string_view kSeparators = ",; \t\r\"";

std::string_view take_item(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  const std::string_view item = text.substr(0, text.find_first_of(kSeparators));
  text.remove_prefix(item.size());
  return item;
}

// Before its next item, which would then take that cell's place.
bool has_empty_cell(std::string_view rest) {
  const std::string_view gap = rest.substr(0, rest.find_first_not_of(kSeparators));
  return gap.size() < rest.size() && std::ranges::count(gap, ',') + std::ranges::count(gap, ';') > 1;
}

class PartReader {
 public:
  explicit PartReader(const NamedParts& parts) {
    for (const auto& [name, values] : parts) {
      const std::optional<Part> part = part_named(name);
      if (!part) {
        throw InputError(
            quote(name) +
            " is not supported; Atoll reads depot, points, demands, capacity, tw, service and output");
      }
      if (parts_[*part].values != nullptr)
        throw InputError(fmt::format("{} and {} say the same; keep one", parts_[*part].name, name));
      parts_[*part] = {name, &values};
    }
    for (const Part part : {kDepotPoint, kPoints, kDemands, kCapacity}) {
      if (has(part)) continue;
      throw InputError(
          "an instance needs the parts depot, points, demands and capacity; add what is missing");
    }
    customers_ = parts_[kPoints].values->size() / 2;
  }

  Instance instance() const {
    std::vector<geo::Point> points;
    for (const std::span<const double> numbers :
         {exactly(kDepotPoint, 2), exactly(kPoints, 2 * customers_)}) {
      for (std::size_t at = 0; at < numbers.size(); at += 2) points.push_back({numbers[at], numbers[at + 1]});
    }
    Instance instance{geo::places_from_points(std::move(points)), std::vector<Stop>(customers_ + 1),
                      exactly(kCapacity, 1)[0]};
    read_column(kDemands, instance.stops, &Stop::demand);
    if (has(kService)) read_column(kService, instance.stops, &Stop::service);
    if (has(kWindows)) {
      for (std::size_t at = 0; const double time : exactly(kWindows, 2 * (customers_ + 1))) {
        Stop& stop = instance.stops[at / 2];
        (at++ % 2 == 0 ? stop.opens : stop.closes) = time;
      }
    }
    return instance;
  }

  Routes reference() const {
    Routes routes(1);
    if (has(kOutput)) {
      // Some files pad it with -1.
      for (const double place : *parts_[kOutput].values) {
        place == kDepot || place == -1 ? void(routes.emplace_back())
                                       : routes.back().push_back(customer(place));
      }
    } else if (has(kNodeFlag)) {
      // The customers in order, and then for each whether it begins a route.
      const std::span<const double> numbers = exactly(kNodeFlag, 2 * customers_);
      for (std::size_t at = 0; at < customers_; ++at) {
        if (numbers[customers_ + at] != 0) routes.emplace_back();
        routes.back().push_back(customer(numbers[at]));
      }
    }
    std::erase(routes, Route());
    return routes;
  }

 private:
  bool has(Part part) const { return parts_[part].values != nullptr; }

  std::span<const double> exactly(Part part, std::size_t count) const {
    const std::vector<double>& values = *parts_[part].values;
    if (values.size() == count) return values;
    throw InputError(fmt::format("{} has {} numbers, and {} customers call for {}", parts_[part].name,
                                 values.size(), customers_, count));
  }

  // With or without the depot's.
  void read_column(Part part, std::vector<Stop>& stops, double Stop::*member) const {
    const std::size_t first = parts_[part].values->size() == stops.size() ? 0 : 1;
    for (std::size_t place = first; const double value : exactly(part, stops.size() - first))
      stops[place++].*member = value;
  }

  int customer(double number) const {
    if (number >= 1 && number <= static_cast<double>(customers_) && number == std::trunc(number))
      return static_cast<int>(number);
    throw InputError(
        fmt::format("the solution has the customer {}; give numbers from 1 to {}", number, customers_));
  }

  struct Given {
    std::string_view name;
    const std::vector<double>* values = nullptr;
  };
  std::array<Given, kParts> parts_;
  std::size_t customers_ = 0;
};

}  // namespace

bool has_items(std::string_view line) { return !take_item(line).empty(); }

// A table of places may have such names too, in its header or in a row, but not among so many numbers.
bool is_instance_line(std::string_view line) {
  constexpr int kLeastNames = 3;
  constexpr int kLeastNumbers = 5;
  if (!part_named(take_item(line))) return false;
  int names = 1;
  int numbers = 0;
  for (std::string_view item; !(item = take_item(line)).empty();) {
    if (parse_real(item)) {
      ++numbers;
    } else if (part_named(item)) {
      ++names;
    }
  }
  return names >= kLeastNames && numbers >= kLeastNumbers;
}

NamedParts parse_parts(std::string_view line) {
  NamedParts parts;
  std::vector<double>* current = nullptr;
  for (std::string_view item; !(item = take_item(line)).empty();) {
    if (has_empty_cell(line)) throw InputError("the cell after " + quote(item) + " is empty; fill it in");
    const std::optional<double> value = parse_real(item);
    if (value && current != nullptr) {
      current->push_back(*value);
      continue;
    }
    if (value)
      throw InputError("the line begins with a number; name its parts, as in `depots 0.5 0.5 points ...`");
    const auto [part, is_new] = parts.try_emplace(std::string(item));
    if (!is_new) throw InputError(quote(item) + " comes twice; give an instance a line");
    current = &part->second;
  }
  return parts;
}

bool is_part_of_fleets_only(std::string_view name) {
  const std::optional<Part> part = part_named(name);
  return part && part != kPoints && part != kOutput && part != kCost;
}

LabelledInstance instance_from_parts(const NamedParts& parts) {
  const PartReader reader(parts);
  return {reader.instance(), reader.reference()};
}

}  // namespace Atoll::vrp
