// What `vrp.file` and the keys beside it describe.
#pragma once

#include <variant>

#include "app/config/config.hpp"
#include "vrp/app/keys.hpp"
#include "vrp/io/day_table.hpp"

namespace Atoll::vrp {

// An instance has yet to be checked. One that needs more than its own search can do comes as a day.
using Input = std::variant<Instance, LabelledDay>;

// These throw InputError.
Input read_input(Settings& settings, const Config& config, int threads);

// For a table, with all but its vehicles and its matrix.
TableSettings table_settings_of(const Settings& settings);
geo::ReadOptions read_options_of(const Settings& settings);

// VRPLIB's solution or a plan.json, by vehicle. `unknown` is as for parse_plan().
Routes parse_day_routes(std::string_view text, const std::filesystem::path& file, const LabelledDay& labelled,
                        std::vector<std::string>& unknown);

// Sets the options' initial routes, from the earlier plan if there is one, and locks the stops that the keys
// name.
void start_from(const std::optional<NamedText>& earlier, Settings& settings, LabelledDay& labelled,
                Observer& observer);

}  // namespace Atoll::vrp
