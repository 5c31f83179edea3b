#include "tsp/app/batch_results.hpp"

#include <fmt/core.h>

#include "app/run/batch_tally.hpp"
#include "cluster/in_order.hpp"
#include "engine/evolution/permutation.hpp"
#include "io/output_file.hpp"
#include "tsp/checks.hpp"
#include "tsp/io/batch_line.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {
namespace {

// What only tours report, as sums over the solved instances.
struct TourFigures {
  std::int64_t impassable = 0;
  std::int64_t runs = 0;
  double spread = 0;  // the worst run's excess over the best
};

// One instance's part of each file, and of the figures.
struct InstanceRows {
  std::string tour = "\n";
  std::string lengths;
  std::string labelled;
  std::optional<double> length;
  std::optional<double> reference;
  TourFigures figures;
};

struct OptionalColumns {
  bool references;
  bool spread;
  bool labelled;
  bool longitude_first;  // in the labelled lines, as in the input
};

// A matrix is written as it was solved, with any gaps filled.
std::string labelled_line(const TourSpec& spec, const Tour& tour, bool longitude_first) {
  const Instance& instance = spec.instance();
  if (instance.norm == Norm::kMatrix) return format_batch_line(instance.matrix, tour, !spec.open());
  std::vector<Point> points = instance.shown;
  for (Point& point : points) point = longitude_first ? Point{point.y, point.x} : point;
  return format_batch_line(points, tour, !spec.open());
}

InstanceRows rows_of(std::int64_t index, const BatchInput::Loaded& loaded,
                     const std::optional<Solution>& stored, const OptionalColumns& columns) {
  const Instance& instance = loaded.entry.instance;
  InstanceRows rows;
  rows.lengths = fmt::format("{},{},", instance_label(instance.name, index), instance.size);
  if (!stored) {
    rows.lengths += std::string(columns.references ? ",," : "") + (columns.spread ? ",,," : "") + '\n';
    return rows;
  }
  const TourSolution solution = TourSolution::decode(stored->content);
  if (std::ssize(solution.order) != instance.size || !is_permutation(solution.order.data(), instance.size)) {
    throw RunError(
        fmt::format("the journal's tour does not fit {}; start again with --overwrite", loaded.entry.origin));
  }
  const TourSpec spec = spec_of(instance, loaded.options);
  const Itinerary found(spec, solution.order);
  const auto length = static_cast<double>(found.length());
  rows.tour = format_tour_line(solution.order);
  if (columns.labelled) rows.labelled = labelled_line(spec, solution.order, columns.longitude_first);
  rows.lengths += found.length_text();
  rows.length = length;
  rows.figures = {found.is_passable() ? 0 : 1, solution.runs,
                  excess_over(solution.worst_length, solution.length)};

  if (!loaded.entry.reference.empty()) {
    const Itinerary reference(spec, spec.canonical(loaded.entry.reference));
    const double base = rows.reference.emplace(static_cast<double>(reference.length()));
    rows.lengths += fmt::format(",{},{:.6g}", reference.length_text(), excess_over(length, base));
  } else if (columns.references) {
    rows.lengths += ",,";
  }
  if (columns.spread) {
    rows.lengths +=
        fmt::format(",{},{:.10g},{:.10g}", solution.runs, solution.mean_length, solution.worst_length);
  }
  rows.lengths += '\n';
  return rows;
}

Output output_of(const BatchTally& tally, const TourFigures& figures, Observer& observer) {
  tally.describe("tours", "tours.txt", observer);
  if (figures.impassable > 0) {
    observer.warn(
        fmt::format("{} tour(s) need a missing road; lengths.csv has inf for them", figures.impassable));
  }
  Json fields = tally.fields();
  fields.update(
      {{"passable", figures.impassable == 0},
       {"runs", figures.runs},
       {"spread", figures.spread / static_cast<double>(std::max<std::int64_t>(tally.solved(), 1))}});
  return {fields, figures.impassable > 0 ? "inf\n" : fmt::format("{:.10g}\n", tally.mean())};
}

}  // namespace

Output write_batch_results(BatchInput& input, Journal& journal, const Options& options,
                           const std::filesystem::path& folder, const Session& session) {
  const OptionalColumns columns{.references = input.has_references(),
                                .spread = options.batch.seeds > 1,
                                .labelled = input.all_fit_lines(),
                                .longitude_first = input.has_longitude_first()};
  OutputFile tours(folder / "tours.txt");
  OutputFile lengths(folder / "lengths.csv");
  OutputFile labelled(folder / "labelled.txt");
  lengths.write(
      bytes_of(fmt::format("instance,cities,length{}{}\n", columns.references ? ",reference,gap" : "",
                           columns.spread ? ",runs,mean,worst" : "")));

  std::int64_t next_index = 0;
  const auto next = [&]() -> std::function<InstanceRows()> {
    std::function<BatchInput::Loaded()> load = input.next_entry();
    if (!load) return {};
    const std::int64_t index = next_index++;
    return [&, index, load = std::move(load), solution = journal.read(index)] {
      const BatchInput::Loaded loaded = load();
      input.check_unchanged(index, fingerprint_of(loaded.entry.instance, loaded.options.tsp));
      return rows_of(index, loaded, solution, columns);
    };
  };
  BatchTally tally;
  TourFigures figures;
  input.rewind();
  run_in_order<InstanceRows>(session.placement().threads, next, [&](const InstanceRows& rows) {
    tours.write(bytes_of(rows.tour));
    lengths.write(bytes_of(rows.lengths));
    labelled.write(bytes_of(rows.labelled));
    tally.add(rows.length, rows.reference);
    figures.impassable += rows.figures.impassable;
    figures.runs += rows.figures.runs;
    figures.spread += rows.figures.spread;
  });
  if (next_index != journal.instances()) throw BatchChanged();
  tours.commit();
  lengths.commit();
  if (columns.labelled) labelled.commit();
  return output_of(tally, figures, session.observer());
}

}  // namespace Atoll::tsp
