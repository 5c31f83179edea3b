#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <iterator>

#include "app/cli/console.hpp"
#include "io/csv.hpp"
#include "io/input_file.hpp"
#include "rank/app/commands.hpp"
#include "rank/checks.hpp"
#include "rank/io/scores.hpp"
#include "rank/io/trec_files.hpp"
#include "rank/io/trec_rows.hpp"
#include "rank/measure.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// An option that takes one of a key's names for its values.
template <class Member, class T>
void add_choice(CLI::App& command, const std::string& name, Member& member, const Choices<T>& choices,
                const std::string& help) {
  const Field field(member, choices);
  command
      .add_option_function<std::string>(
          name, [field](const std::string& chosen) { field.set(chosen); }, help)
      ->check(CLI::IsMember(field.choices()));
}

struct Metrics {
  std::string data_path;
  std::string scores_path;
  int depth = kUsualDepth;
  int recall_depth = 0;
  std::vector<std::string> names;
  bool per_query = false;
  ColumnNames columns;
  DataFlags flags;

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
    command.add_option("--metrics", names, "Others in place of the usual five, as in mrr@10,map@100")
        ->delimiter(',')
        ->allow_extra_args(false);
    RankOptions& options = flags.options.rank;
    add_choice(command, "--empty", options.empty_queries, kEmptyQueryNames,
               "What a query with nothing relevant counts; by default zero");
    add_choice(command, "--gain", options.gain, kGainNames,
               "A label's worth in NDCG; by default exponential, but linear for a TREC run");
    add_choice(
        command, "--ties", options.ties, kTieNames,
        "Tied scores count as the mean over their orders by default, but in a TREC run as in trec_eval");
    command.add_flag("--per-query", per_query, "Print each query's metrics, as CSV");
    command.add_option("--label-column", columns.label, "The name or number of the labels' column");
    command.add_option("--query-column", columns.query, "The name or number of the queries' column");
    command.add_option("--weight-column", columns.weight,
                       "The name or number of the column of the queries' weights");
    flags.declare(command);
  }

  void run(const Placement& placement) const {
    const std::string text = read_text(scores_path, kAlwaysUtf8);
    if (trim(text).empty())
      throw InputError(scores_path, "it is empty; give a score for each row, or a TREC run");
    looks_like_run(text) ? measure_run(parse_run(text, scores_path, flags.checks()))
                         : measure_scores(text, placement);
  }

  Convention convention() const { return {flags.options.rank.empty_queries, flags.options.rank.ties}; }

  void measure_run(const TrecTable& run) const {
    if (!columns.weight.empty()) throw InputError("qrels have no weights; drop --weight-column");
    const TrecTable qrels = read_qrels(data_path, flags.encoding, flags.checks());
    const auto [pool, scores] = scored_data(qrels, run, flags.options);
    if (pool.queries.size() < qrels.queries.size()) {
      Console(true).warn(fmt::format("the run lacks {} of the {} judged queries, which are left out",
                                     qrels.queries.size() - pool.queries.size(), qrels.queries.size()));
    }
    print_metrics(pool, scores, trec_metrics(depth, recall_depth > 0 ? recall_depth : kUsualRecallDepth));
  }

  void measure_scores(std::string_view text, const Placement& placement) const {
    ReadOptions options;
    options.columns = columns;
    options.encoding = flags.encoding;
    options.checks = flags.checks();
    options.width = 1;  // no feature is needed
    options.feature_names = {""};
    const Dataset judged = read_data(data_path, options, placement);
    if (!columns.weight.empty() && !judged.has_weights)
      throw InputError(data_path, "there is no column " + quote(columns.weight));
    const auto [data, scores] =
        scored_data(judged, parse_scores(text, scores_path, judged.rows), flags.options);
    std::vector<Metric> metrics = ranking_metrics(depth);
    if (recall_depth > 0) metrics.push_back({Measure::kRecall, recall_depth});

    print_metrics(data, scores, metrics);
  }

  void print_metrics(const Dataset& data, const std::vector<double>& scores,
                     std::vector<Metric> metrics) const {
    if (!names.empty()) metrics.clear();
    for (const std::string& name : names) metrics.push_back(checked_metric("--metrics", name));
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
