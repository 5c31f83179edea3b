#include "tsp/app/batch_input.hpp"

#include <fmt/core.h>

#include "io/batch_files.hpp"
#include "tsp/app/input.hpp"
#include "tsp/io/batch_line.hpp"
#include "tsp/io/tour_numbers.hpp"

namespace Atoll::tsp {

BatchInput::BatchInput(const Settings& settings, const Config& config, const Placement& placement)
    : TourBatch(placement),
      settings_(settings),
      read_options_(read_options(settings, config.encoding())),
      files_(list_batch_files(config.paths("batch.input"), {".TSP", ".ATSP"})) {}

void BatchInput::rewind() {
  reader_.emplace(files_, settings_.batch_format, read_options_);
  if (settings_.initial) initial_tours_.emplace(*settings_.initial, "tsp.initial", "tours.txt");
}

BatchInput::Loader BatchInput::next() {
  std::function<Loaded()> load_entry = next_entry();
  if (!load_entry) return {};
  return [this, load_entry = std::move(load_entry)] {
    Loaded loaded = load_entry();

    return with_origin(loaded.entry.origin, [&] {
      return make_task(std::move(loaded.entry.instance), std::move(loaded.options), placement_);
    });
  };
}

std::function<BatchInput::Loaded()> BatchInput::next_entry() {
  EntryLoader load_entry = reader_.value().next();
  std::optional<StreamedLine> initial =
      initial_tours_ ? initial_tours_->next(load_entry != nullptr) : std::nullopt;
  if (!load_entry) return {};
  return [this, load_entry = std::move(load_entry), initial = std::move(initial)] {
    return load(load_entry, initial);
  };
}

BatchInput::Loaded BatchInput::load(const EntryLoader& load_entry,
                                    const std::optional<StreamedLine>& initial) {
  Loaded loaded{load_entry(), settings_.options};
  BatchEntry& entry = loaded.entry;
  const Instance& instance = entry.instance;
  with_origin(entry.origin, [&] { set_route_ends(settings_, instance, loaded.options.tsp); });
  if (initial) {
    loaded.options.tsp.initial =
        with_origin(fmt::format("{}:{}", settings_.initial.value_or("").string(), initial->number),
                    [&] { return parse_tour_line(initial->text, instance.size); });
  }
  if (loaded.options.tsp.route == RouteKind::kOpen) entry.reference.clear();  // it is a closed tour
  if (!entry.reference.empty()) has_references_ = true;
  if (!fits_batch_line(instance)) all_fit_lines_ = false;

  return loaded;
}

}  // namespace Atoll::tsp
