#include "run/batch_input.hpp"

#include "run/tsp_input.hpp"
#include "tsp/io/batch_line.hpp"

namespace Atoll {

BatchInput::BatchInput(const Config& config, const Options& options, Observer& observer)
    : config_(config),
      settings_(config.settings()),
      common_(options.tsp),
      observer_(observer),
      files_(tsp::list_batch_files(settings_.batch.input)) {}

void BatchInput::rewind() {
  if (++readings_ == 2) {
    for (const std::string& warning : warnings_) observer_.warn(warning);
  }
  reader_.emplace(files_, settings_.batch.format, read_options(settings_.tsp));
  if (settings_.tsp.initial) initial_tours_.emplace(*settings_.tsp.initial);
}

BatchSource::Loader BatchInput::next() {
  std::function<Loaded()> load_entry = next_entry();
  if (!load_entry) return {};
  return [load_entry = std::move(load_entry)] {
    Loaded loaded = load_entry();
    return SourcedItem{{std::move(loaded.entry.instance), std::move(loaded.options)},
                       std::move(loaded.entry.origin)};
  };
}

std::function<BatchInput::Loaded()> BatchInput::next_entry() {
  tsp::EntryLoader load_entry = reader_.value().next();
  std::optional<StreamedLine> initial = initial_tours_ ? initial_tours_->next() : std::nullopt;
  while (!load_entry && initial && trim(initial->text).empty()) initial = initial_tours_.value().next();
  if (initial_tours_ && static_cast<bool>(load_entry) != initial.has_value()) {
    throw OptionError("tsp.initial", "it needs a line for each instance, as tours.txt has");
  }
  if (!load_entry) return {};
  return [this, load_entry = std::move(load_entry), initial = std::move(initial)] {
    return load(load_entry, initial);
  };
}

BatchInput::Loaded BatchInput::load(const tsp::EntryLoader& load_entry,
                                    const std::optional<StreamedLine>& initial) {
  Loaded loaded{load_entry(), common_};
  tsp::BatchEntry& entry = loaded.entry;
  const tsp::Instance& instance = entry.instance;
  try {
    set_route_ends(config_, instance, loaded.options);
    if (initial && !trim(initial->text).empty())
      loaded.options.initial = tsp::parse_tour_line(initial->text, instance.size);
  } catch (const OptionError& error) {
    throw OptionError(error.option(), entry.origin + ": " + error.complaint());
  } catch (const InputError& error) {
    throw InputError(config_.text("tsp.initial"), initial.value().number, error.what());
  }

  if (common_.route == RouteKind::kOpen) entry.reference.clear();  // it is a closed tour
  if (!entry.reference.empty()) has_references_ = true;
  if (instance.norm == tsp::Norm::kMatrix ||
      (instance.norm != tsp::Norm::kSphere && !instance.heights.empty()))
    all_have_points_ = false;
  const std::lock_guard lock(mutex_);
  for (const std::string& warning : entry.warnings) warnings_.insert(entry.origin + ": " + warning);
  return loaded;
}

}  // namespace Atoll
