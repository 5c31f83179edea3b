#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <iterator>

#include "app/cli/console.hpp"
#include "io/csv.hpp"
#include "io/input_file.hpp"
#include "rank/app/commands.hpp"
#include "rank/fusion/fusion_model.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/io/label_order.hpp"
#include "rank/io/scores.hpp"
#include "rank/io/trec_files.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

struct Metrics {
  std::string data_path;
  std::string scores_path;
  int depth = kUsualDepth;
  int recall_depth = 0;
  std::string empty = "zero";
  std::string ties = "file";
  bool per_query = false;
  ColumnNames columns;
  std::string encoding = kDefaultEncoding;

  void declare(CLI::App& command) {
    const CLI::Range depths(1, 1 << 30);
    command.add_option("DATA", data_path, "Ranking data, or TREC qrels")->required();
    command
        .add_option("SCORES", scores_path,
                    "One score a row, as `predict` prints them, or for qrels a TREC run, in UTF-8")
        ->required();
    command.add_option("-k", depth, "The cut-off of NDCG, ERR and P")->check(depths)->capture_default_str();
    command.add_option("--recall", recall_depth, "Add recall at this cut-off; a TREC run has it at 100")
        ->check(depths);
    command.add_option("--empty", empty, "What a query with nothing relevant counts")
        ->check(CLI::IsMember({"zero", "one", "skip"}))
        ->capture_default_str();
    command.add_option("--ties", ties, "The order of tied scores")
        ->check(CLI::IsMember({"file", "worst"}))
        ->capture_default_str();
    command.add_flag("--per-query", per_query, "Print each query's metrics, as CSV");
    command.add_option("--label-column", columns.label, "The name or number of the labels' column");
    command.add_option("--query-column", columns.query, "The name or number of the queries' column");
    add_encoding_option(command, encoding);
  }

  void run(const Placement& placement) const {
    const std::string text = read_text(scores_path, kAlwaysUtf8);
    if (trim(text).empty())
      throw InputError(scores_path, "it is empty; give a score for each row, or a TREC run");
    looks_like_run(text) ? measure_run(parse_run(text, scores_path)) : measure_scores(text, placement);
  }

  Convention convention() const {
    return {empty_queries_named(empty), ties == "file" ? Ties::kFileOrder : Ties::kWorstFirst};
  }

  void measure_run(const TrecTable& run) const {
    const TrecTable qrels = read_qrels(data_path, encoding);
    const Dataset pool = pool_runs({&run, 1}, &qrels);
    if (pool.queries.size() < qrels.queries.size()) {
      Console(true).warn(fmt::format("the run lacks {} of the {} judged queries, which are left out",
                                     qrels.queries.size() - pool.queries.size(), qrels.queries.size()));
    }
    // Equal scores must stay equal only if the ties are to be ordered by label.
    const Model model = ties == "file" ? single_run_model(pool, 1) : fusion_model(pool, std::vector{1.0}, {});
    print_metrics(pool, predict(model, pool, 1),
                  trec_metrics(depth, recall_depth > 0 ? recall_depth : kUsualRecallDepth));
  }

  void measure_scores(std::string_view text, const Placement& placement) const {
    ReadOptions options;
    options.columns = columns;
    options.encoding = encoding;
    options.width = 1;  // no feature is needed
    options.feature_names = {""};
    const Dataset data = read_data(data_path, options, placement);
    std::vector<Metric> metrics = ranking_metrics(depth);
    if (recall_depth > 0) metrics.push_back({Measure::kRecall, recall_depth});
    const std::vector<double> scores = parse_scores(text, scores_path, data.rows);
    if (ties == "file" && is_sorted_by_label(data)) {
      if (const auto warning = label_order_warning(data, scores, metrics.front(), convention().empty))
        Console(true).warn(*warning);
    }
    print_metrics(data, scores, metrics);
  }

  void print_metrics(const Dataset& data, const std::vector<double>& scores,
                     const std::vector<Metric>& metrics) const {
    Console(true).note(describe(convention(), data));
    if (per_query) return print_by_query(data, scores, metrics);
    const std::vector<double> values = evaluate(data, scores, metrics, convention(), label_range(data));
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      print_output(fmt::format("{} {:.6f}\n", name_of(metrics[index]), values[index]));
    }
  }

  void print_by_query(const Dataset& data, const std::vector<double>& scores,
                      const std::vector<Metric>& metrics) const {
    std::string csv = "query";
    std::vector<std::vector<QueryValue>> by_metric;
    for (const Metric& metric : metrics) {
      csv += "," + name_of(metric);
      by_metric.push_back(evaluate_queries(data, scores, metric, convention(), label_range(data)));
    }
    for (std::size_t query = 0; query < data.queries.size(); ++query) {
      if (by_metric.front()[query].weight == 0) continue;
      csv += "\n" + csv_cell(data.queries[query].name);
      for (const auto& values : by_metric)
        fmt::format_to(std::back_inserter(csv), ",{:.6f}", values[query].mean());
    }
    print_output(csv + "\n");
  }
};

}  // namespace

void add_metrics_command(CommandLine& line) {
  add_rank_command<Metrics>(line, "metrics",
                            "Print NDCG, MAP and other metrics of a file of scores or a TREC run");
}

}  // namespace Atoll::rank
