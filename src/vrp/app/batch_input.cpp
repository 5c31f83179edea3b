#include "vrp/app/batch_input.hpp"

#include "vrp/io/route_files.hpp"
#include "vrp/itinerary.hpp"

namespace Atoll::vrp {

BatchInput::BatchInput(const Settings& settings, const Config& config, const Session& session)
    : RouteBatch(settings.options, session.placement()),
      settings_(settings),
      inputs_(config.paths("batch.input")),
      encoding_(config.encoding()) {}

void BatchInput::rewind() {
  reader_.emplace(inputs_, encoding_);
  if (settings_.initial) initial_.emplace(*settings_.initial, "vrp.initial", "routes.txt");
}

BatchInput::Loader BatchInput::next() {
  std::function<Loaded()> load_entry = next_entry();
  if (!load_entry) return {};
  return [load_entry = std::move(load_entry)] { return load_entry().task; };
}

std::function<BatchInput::Loaded()> BatchInput::next_entry() {
  std::optional<BatchEntry> entry = reader_.value().next();
  std::optional<StreamedLine> initial = initial_ ? initial_->next(entry.has_value()) : std::nullopt;
  if (!entry) return {};
  return [this, entry = std::move(*entry), initial = std::move(initial)] { return load(entry, initial); };
}

BatchInput::Loaded BatchInput::load(const BatchEntry& entry, const std::optional<StreamedLine>& initial) {
  LabelledInstance labelled = entry.load();
  std::optional<Routes> routes;
  if (initial) {
    routes = with_origin(fmt::format("{}:{}", settings_.initial.value_or("").string(), initial->number),
                         [&] { return parse_routes_line(initial->text, labelled.instance.places.size - 1); });
  }
  Loaded loaded{with_origin(entry.origin,
                            [&] {
                              return make_task(with_format(std::move(labelled.instance), settings_.format),
                                               std::move(routes));
                            }),
                entry.origin,
                {}};
  const Task& task = *loaded.task.task;
  if (const Legs& legs = task.prepared().legs();
      !labelled.reference.empty() && violations(task.instance(), legs, labelled.reference).empty()) {
    loaded.reference = cost_of(legs, labelled.reference);
    has_references_ = true;
  }
  return loaded;
}

}  // namespace Atoll::vrp
