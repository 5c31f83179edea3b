#include "tsp/app/batch_results.hpp"

#include <fmt/core.h>

#include <limits>

#include "cluster/in_order.hpp"
#include "engine/evolution/permutation.hpp"
#include "io/csv.hpp"
#include "io/output_file.hpp"
#include "tsp/checks.hpp"
#include "tsp/io/batch_line.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {
namespace {

// Tours that differ only in the order of summing count as equally long.
constexpr double kEqualWithin = 1e-12;

// Sums over the solved instances.
struct BatchFigures {
  std::int64_t instances = 0;  // solved or not
  std::int64_t solved = 0;
  std::int64_t impassable = 0;
  std::int64_t runs = 0;
  double length = 0;
  double spread = 0;  // the worst run's excess over the best
  std::int64_t references = 0;
  std::int64_t no_longer = 0;  // than their references
  double gap = 0;
};

// One instance's part of each file, and of the figures.
struct InstanceRows {
  std::string tour = "\n";
  std::string lengths;
  std::string labelled;
  BatchFigures figures{.instances = 1};
};

struct OptionalColumns {
  bool references;
  bool spread;
  bool labelled;
  bool longitude_first;  // in the labelled lines, as in the input
};

double excess_over(double length, double base) { return length == base ? 0 : length / base - 1; }

InstanceRows rows_of(std::int64_t index, const BatchInput::Loaded& loaded,
                     const std::optional<Solution>& stored, const OptionalColumns& columns) {
  const Instance& instance = loaded.entry.instance;
  InstanceRows rows;
  rows.lengths = fmt::format(
      "{},{},", instance.name.empty() ? std::to_string(index + 1) : csv_text(instance.name), instance.size);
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
  if (columns.labelled) {
    std::vector<Point> points = instance.shown;
    for (Point& point : points) point = columns.longitude_first ? Point{point.y, point.x} : point;
    rows.labelled = format_batch_line(points, solution.order, !spec.open());
  }
  rows.lengths += found.length_text();
  BatchFigures& figures = rows.figures;
  figures.solved = 1;
  figures.impassable = found.is_passable() ? 0 : 1;
  figures.runs = solution.runs;
  figures.length = length;
  figures.spread = excess_over(solution.worst_length, solution.length);

  if (!loaded.entry.reference.empty()) {
    const Itinerary reference(spec, spec.canonical(loaded.entry.reference));
    figures.references = 1;
    figures.gap = excess_over(length, static_cast<double>(reference.length()));
    figures.no_longer = figures.gap <= kEqualWithin ? 1 : 0;
    rows.lengths += fmt::format(",{},{:.6g}", reference.length_text(), figures.gap);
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

void add_to(BatchFigures& total, const BatchFigures& part) {
  total.instances += part.instances;
  total.solved += part.solved;
  total.impassable += part.impassable;
  total.runs += part.runs;
  total.length += part.length;
  total.spread += part.spread;
  total.references += part.references;
  total.no_longer += part.no_longer;
  total.gap += part.gap;
}

double mean_over(double sum, std::int64_t count) {
  return sum / static_cast<double>(std::max<std::int64_t>(count, 1));
}

// NaN if nothing is solved.
double mean_length(const BatchFigures& figures) {
  return figures.solved > 0 ? mean_over(figures.length, figures.solved)
                            : std::numeric_limits<double>::quiet_NaN();
}

Json batch_fields(const BatchFigures& figures) {
  Json fields{{"best", finite_or_null(mean_length(figures))},
              {"instances", figures.instances},
              {"solved", figures.solved},
              {"passable", figures.impassable == 0},
              {"runs", figures.runs},
              {"spread", mean_over(figures.spread, figures.solved)}};
  if (figures.references > 0) {
    fields["references"] = figures.references;
    fields["no_longer"] = figures.no_longer;
    fields["gap"] = mean_over(figures.gap, figures.references);
  }
  return fields;
}

void describe_batch(const BatchFigures& figures, Observer& observer) {
  if (figures.references > 0) {
    observer.note(fmt::format("{} of {} tours are no longer than their references; the mean gap is {:.4f}%",
                              figures.no_longer, figures.references,
                              100 * mean_over(figures.gap, figures.references)));
  }
  if (figures.impassable > 0) {
    observer.warn(
        fmt::format("{} tour(s) need a missing road; lengths.csv has inf for them", figures.impassable));
  }
  if (figures.solved < figures.instances) {
    observer.warn(fmt::format("{} of the {} instances are not solved yet; their lines in tours.txt are empty",
                              figures.instances - figures.solved, figures.instances));
  }
}

}  // namespace

Output write_batch_results(BatchInput& input, Journal& journal, const Options& options,
                           const std::filesystem::path& folder, const Session& session) {
  const OptionalColumns columns{.references = input.has_references(),
                                .spread = options.batch.seeds > 1,
                                .labelled = input.all_have_points(),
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
  BatchFigures figures;
  input.rewind();
  run_in_order<InstanceRows>(session.placement().threads, next, [&](const InstanceRows& rows) {
    tours.write(bytes_of(rows.tour));
    lengths.write(bytes_of(rows.lengths));
    labelled.write(bytes_of(rows.labelled));
    add_to(figures, rows.figures);
  });
  if (next_index != journal.instances()) throw BatchChanged();
  tours.commit();
  lengths.commit();
  if (columns.labelled) labelled.commit();
  describe_batch(figures, session.observer());
  return {batch_fields(figures),
          figures.impassable > 0 ? "inf\n" : fmt::format("{:.10g}\n", mean_length(figures))};
}

}  // namespace Atoll::tsp
