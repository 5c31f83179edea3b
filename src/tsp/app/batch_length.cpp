#include "tsp/app/batch_length.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <limits>

#include "app/run/batch_tally.hpp"
#include "tsp/app/batch_input.hpp"
#include "tsp/checks.hpp"
#include "tsp/io/tour_stream.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {
namespace {

// Nothing if the tour needs a missing road.
std::optional<double> passable_length(const TourSpec& spec, const Tour& tour) {
  const Itinerary itinerary(spec, tour);
  return itinerary.is_passable() ? std::optional(static_cast<double>(itinerary.length())) : std::nullopt;
}

void score_instance(const BatchInput::Loaded& loaded, TourStream& tours, BatchTally& tally) {
  const BatchEntry& entry = loaded.entry;
  const TourSpec spec =
      with_origin(entry.origin, [&] { return checked_spec(entry.instance, loaded.options); });
  const StreamedTour given = tours.next(entry.instance.size);
  if (given.closed && spec.open())
    throw InputError(given.origin, "this tour returns to its start; remove its last city, or tsp.route=open");
  if (const auto violation = spec.violation_in(given.tour))
    loaded.options.data_checks().refuse("constraints", given.origin,
                                        "the tour is not allowed: " + *violation);
  tally.add(passable_length(spec, given.tour).value_or(std::numeric_limits<double>::infinity()),
            entry.reference.empty() ? std::nullopt : passable_length(spec, entry.reference));
}

std::string score_text(const BatchTally& tally) {
  std::string text = fmt::format("{:.10g}\n", tally.mean());
  const Json fields = tally.fields();
  if (!fields.contains("gap")) return text;
  return text + fmt::format("mean gap {:.6f}%; {} of {} tours are no longer than their references\n",
                            100 * fields.at("gap").get<double>(), fields.at("no_longer").get<std::int64_t>(),
                            fields.at("references").get<std::int64_t>());
}

}  // namespace

std::string score_batch(const Settings& settings, const Config& config, const std::filesystem::path& tours) {
  const Placement one_thread;
  BatchInput input(settings, config, one_thread);
  input.rewind();
  TourStream stream(tours, config.encoding());
  BatchTally tally;
  while (const auto load = input.next_entry()) score_instance(load(), stream, tally);
  if (tally.solved() == 0) config.reject("batch.input", "it holds no instance");
  stream.finish();
  return score_text(tally);
}

}  // namespace Atoll::tsp
