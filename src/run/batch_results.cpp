#include "run/batch_results.hpp"

#include <fmt/core.h>

#include "api/tsp_session.hpp"
#include "cluster/in_order.hpp"
#include "engine/permutation.hpp"
#include "io/csv.hpp"
#include "io/output_file.hpp"
#include "tsp/io/batch_line.hpp"

namespace Atoll {
namespace {

// Tours that differ only in the order of summing count as equally long.
constexpr double kEqualWithin = 1e-12;

// An OutputFile for many short pieces.
class BufferedFile {
 public:
  explicit BufferedFile(const std::filesystem::path& path) : file_(path) {}

  void write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= kBufferBytes) flush();
  }

  void commit() {
    flush();
    file_.commit();
  }

 private:
  static constexpr std::size_t kBufferBytes = 1 << 20;

  void flush() {
    file_.write(bytes_of(buffer_));
    buffer_.clear();
  }

  OutputFile file_;
  std::string buffer_;
};

// One instance's part of each file, and of the figures.
struct InstanceRows {
  std::string tour = "\n";
  std::string lengths;
  std::string labelled;
  BatchFigures figures{.instances = 1};
};

struct Columns {
  bool references;
  bool spread;
  bool labelled;
};

double excess_over(double length, double base) { return length == base ? 0 : length / base - 1; }

InstanceRows rows_of(std::int64_t index, const BatchInput::Loaded& loaded,
                     const std::optional<tsp::Solution>& solution, const Columns& columns) {
  const tsp::Instance& instance = loaded.entry.instance;
  InstanceRows rows;
  rows.lengths = fmt::format(
      "{},{},", instance.name.empty() ? std::to_string(index + 1) : csv_text(instance.name), instance.size);
  if (!solution) {
    rows.lengths += std::string(columns.references ? ",," : "") + (columns.spread ? ",,," : "") + '\n';
    return rows;
  }
  if (std::ssize(solution->tour) != instance.size || !is_permutation(solution->tour.data(), instance.size)) {
    throw RunError(
        fmt::format("the journal's tour does not fit {}; start again with --overwrite", loaded.entry.origin));
  }
  Options options;
  options.tsp = loaded.options;
  const tsp::Route route = make_route(instance, options);
  const tsp::Itinerary found(route, solution->tour);
  const auto length = static_cast<double>(found.length());
  rows.tour = tsp::format_tour_line(solution->tour);
  if (columns.labelled) rows.labelled = tsp::format_batch_line(instance.shown, solution->tour, !route.open());
  rows.lengths += found.length_text();
  BatchFigures& figures = rows.figures;
  figures.solved = 1;
  figures.impassable = found.is_passable() ? 0 : 1;
  figures.runs = solution->runs;
  figures.length = length;
  figures.spread = excess_over(solution->worst_length, solution->length);

  if (!loaded.entry.reference.empty()) {
    const tsp::Itinerary reference(route, route.canonical(loaded.entry.reference));
    figures.references = 1;
    figures.gap = excess_over(length, static_cast<double>(reference.length()));
    figures.no_longer = figures.gap <= kEqualWithin ? 1 : 0;
    rows.lengths += fmt::format(",{},{:.6g}", reference.length_text(), figures.gap);
  } else if (columns.references) {
    rows.lengths += ",,";
  }
  if (columns.spread) {
    rows.lengths +=
        fmt::format(",{},{:.10g},{:.10g}", solution->runs, solution->mean_length, solution->worst_length);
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

}  // namespace

BatchFigures write_batch_results(BatchInput& input, Journal& journal, const Options& options,
                                 const std::filesystem::path& folder, int threads) {
  const Columns columns{.references = input.has_references(),
                        .spread = options.batch.seeds > 1,
                        .labelled = input.all_have_points()};
  BufferedFile tours(folder / "tours.txt");
  BufferedFile lengths(folder / "lengths.csv");
  BufferedFile labelled(folder / "labelled.txt");
  lengths.write(fmt::format("instance,cities,length{}{}\n", columns.references ? ",reference,gap" : "",
                            columns.spread ? ",runs,mean,worst" : ""));

  std::int64_t next_index = 0;
  const auto next = [&]() -> std::function<InstanceRows()> {
    std::function<BatchInput::Loaded()> load = input.next_entry();
    if (!load) return {};
    const std::int64_t index = next_index++;
    return [&columns, index, load = std::move(load), solution = journal.read(index)] {
      return rows_of(index, load(), solution, columns);
    };
  };
  BatchFigures figures;
  input.rewind();
  run_in_order<InstanceRows>(threads, next, [&](const InstanceRows& rows) {
    tours.write(rows.tour);
    lengths.write(rows.lengths);
    labelled.write(rows.labelled);
    add_to(figures, rows.figures);
  });
  tours.commit();
  lengths.commit();
  if (columns.labelled) labelled.commit();
  return figures;
}

}  // namespace Atoll
