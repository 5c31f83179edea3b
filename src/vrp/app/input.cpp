#include "vrp/app/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/input_file.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/plan_json.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/io/vroom_input.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/rich/checks.hpp"
#include "vrp/rich/solve.hpp"

namespace Atoll::vrp {
namespace {

void refuse_keys(const Config& config, std::initializer_list<const char*> keys, const char* complaint) {
  for (const char* const key : keys) refuse_if(config.is_set(key), key, complaint);
}

void refuse_table_keys(const Config& config) {
  refuse_keys(config,
              {"vrp.capacity", "vrp.depot", "vrp.shift", "vrp.matrix", "vrp.matrix_unit", "vrp.columns",
               "vrp.decimal"},
              "it goes with a table of stops, and this file says that itself; remove it");
}

Input read_numbered(std::string_view text, const std::filesystem::path& file, Settings& settings,
                    const Config& config) {
  Options& options = settings.options;
  refuse_table_keys(config);
  auto [read, vary] = parse_variant_instance(text, file);
  Instance instance = with_format(std::move(read), settings.format);
  if (settings.vehicles) {
    refuse_if(vary || !std::holds_alternative<int>(*settings.vehicles), "vrp.vehicles",
              "this file describes its own vehicles; remove it");
    instance.vehicles = std::get<int>(*settings.vehicles);
  }
  if (!vary && options.vrp.objective != Objective::kBalance && settings.locked.empty()) return instance;

  instance = checked_instance(std::move(instance), options.vrp, options.data_checks());
  resolve(options.vrp.rounding, instance.usual_rounding);
  return with_origin(file, [&, &vary = vary] {
    Day day = rich::day_of(instance, options.vrp);
    if (vary) vary(day);
    return numbered(rich::checked_day(std::move(day)), instance.places);
  });
}

LabelledDay read_table(std::string_view text, const std::filesystem::path& file, const Settings& settings,
                       const Config& config, int threads) {
  geo::ReadOptions options = read_options_of(settings);
  options.encoding = config.encoding();
  options.threads = threads;
  TableSettings table = table_settings_of(settings);
  if (const auto* const path =
          settings.vehicles ? std::get_if<std::filesystem::path>(&*settings.vehicles) : nullptr)
    table.vehicles = {read_text(*path, options.encoding), *path};
  if (const std::optional<std::filesystem::path>& path = settings.matrix)
    table.matrix = [&](int rows) { return parse_travel_matrix(read_bytes(*path), *path, rows, options); };
  return parse_day_table(text, file, table, options);
}

}  // namespace

Input read_input(Settings& settings, const Config& config, int threads) {
  const std::filesystem::path file = config.text("vrp.file");
  const std::string text = read_text(file, config.encoding());
  if (!looks_like_json(text) && is_instance_text(text)) return read_numbered(text, file, settings, config);
  refuse_keys(config, {"vrp.rounding"}, "it goes with VRPLIB and Solomon's text; remove it");
  if (!looks_like_json(text)) return read_table(text, file, settings, config, threads);
  refuse_table_keys(config);
  refuse_keys(config, {"vrp.vehicles", "vrp.format"}, "VROOM's input says that itself; remove it");
  return with_origin(
      file, [&] { return parse_vroom(text, settings.options.vrp.speed, settings.options.data_checks()); });
}

TableSettings table_settings_of(const Settings& settings) {
  const int* const count = settings.vehicles ? std::get_if<int>(&*settings.vehicles) : nullptr;
  return {.count = count != nullptr ? std::optional(*count) : std::nullopt,
          .capacity = fmt::format("{}", fmt::join(settings.capacity, ",")),
          .depot = settings.depot.value_or(""),
          .shift = settings.shift.value_or(""),
          .matrix_unit = settings.matrix_unit,
          .speed = settings.options.vrp.speed};
}

geo::ReadOptions read_options_of(const Settings& settings) {
  const std::optional<PointFormat> format = settings.format;
  return {.format = !format                         ? geo::TableFormat::kAuto
                    : format == PointFormat::kPlane ? geo::TableFormat::kPlane
                                                    : geo::TableFormat::kGlobe,
          .columns = settings.columns.value_or(""),
          .decimal_mark = settings.decimal_mark.value_or(0),
          .section = "vrp",
          .longitude_first = format == PointFormat::kLongitudeFirst,
          .checks = settings.options.data_checks()};
}

Routes parse_day_routes(std::string_view text, const std::filesystem::path& file, const LabelledDay& labelled,
                        std::vector<std::string>& unknown) {
  if (labelled.format == DayFormat::kVrplib && !looks_like_json(text))
    return parse_numbered_solution(text, file, labelled.day);
  return with_origin(file, [&] { return parse_plan(text, labelled, unknown); });
}

void start_from(const std::optional<NamedText>& earlier, Settings& settings, LabelledDay& labelled,
                Observer& observer) {
  Routes routes = labelled.routes;
  if (earlier) {
    std::vector<std::string> unknown;
    routes = parse_day_routes(earlier->text, earlier->file, labelled, unknown);
    refuse_if(!unknown.empty() && std::ranges::all_of(routes, &Route::empty), "vrp.initial",
              "nothing in this plan is part of the day: " + summarise(unknown));
    if (!unknown.empty()) observer.note("no longer part of the day: " + summarise(unknown));
  }
  lock_stops(settings.locked, routes, labelled);
  settings.options.vrp.initial = std::move(routes);
}

}  // namespace Atoll::vrp
