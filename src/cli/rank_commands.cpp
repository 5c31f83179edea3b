#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdio>
#include <iterator>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "rank/io/exports.hpp"
#include "rank/io/feature_names.hpp"
#include "rank/io/label_order.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/rows.hpp"
#include "rank/io/scores.hpp"
#include "rank/io/synthetic.hpp"
#include "rank/metrics.hpp"
#include "run/rank_input.hpp"

namespace Atoll {
namespace {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output; check that the disk has room");
  }
}

rank::Dataset read_data(const std::string& path, rank::ReadOptions options, const Placement& placement) {
  Console console(true);
  options.threads = placement.threads;
  options.memory = placement.host_memory;
  return read_with_progress(path, std::move(options), console);
}

void declare_columns(CLI::App& command, rank::ColumnNames& columns) {
  command.add_option("--label-column", columns.label, "The name or number of the labels' column");
  command.add_option("--query-column", columns.query, "The name or number of the queries' column");
}

struct Predict {
  std::string model_path;
  std::string data_path;
  bool labels = false;
  bool trec = false;
  std::string tag = "atoll";

  void declare(CLI::App& command) {
    command.add_option("MODEL", model_path, "A run's model.json")->required();
    command.add_option("DATA", data_path)->required();
    CLI::Option* const as_labels = command.add_flag("--labels", labels, "Print the nearest label instead");
    CLI::Option* const as_run =
        command.add_flag("--trec", trec, "Print a TREC run instead")->excludes(as_labels);
    command.add_option("--tag", tag, "The TREC run's name")->needs(as_run);
  }

  void run(const Placement& placement) const {
    const rank::Model model = rank::read_model(model_path);
    rank::ReadOptions options = options_for(model);
    options.need_labels = false;
    options.need_queries = options.keep_document_names = trec;
    const rank::Dataset data = read_data(data_path, options, placement);
    const std::vector<double> scores = predict(model, data, placement.threads);
    if (trec) return print(trec_run(data, scores, tag));
    std::string text;
    for (const double score : scores) {
      fmt::format_to(std::back_inserter(text), "{}\n", labels ? predicted_label(score, model.labels) : score);
    }
    print(text);
  }
};

struct Metrics {
  std::string data_path;
  std::string scores_path;
  int depth = 10;
  std::string empty = "zero";
  std::string ties = "file";
  rank::ColumnNames columns;

  void declare(CLI::App& command) {
    command.add_option("DATA", data_path)->required();
    command.add_option("SCORES", scores_path, "One score a row, as `predict` prints them")->required();
    command.add_option("-k", depth, "The cut-off of NDCG, ERR and P")
        ->check(CLI::Range(1, 1 << 30))
        ->capture_default_str();
    command.add_option("--empty", empty, "What a query with nothing relevant counts")
        ->check(CLI::IsMember({"zero", "one", "skip"}))
        ->capture_default_str();
    command.add_option("--ties", ties, "The order of tied scores")
        ->check(CLI::IsMember({"file", "worst"}))
        ->capture_default_str();
    declare_columns(command, columns);
  }

  void run(const Placement& placement) const {
    rank::ReadOptions options;
    options.columns = columns;
    options.width = 1;  // no feature is needed
    options.feature_names = {""};
    const rank::Dataset data = read_data(data_path, options, placement);
    const rank::Convention convention{rank::empty_queries_named(empty),
                                      ties == "file" ? rank::Ties::kFileOrder : rank::Ties::kWorstFirst};
    const std::vector<rank::Metric> metrics = rank::ranking_metrics(depth);
    const rank::LabelRange labels = label_range(data);
    const std::vector<double> scores = rank::read_scores(scores_path, data.rows);
    const std::vector<double> values = evaluate(data, scores, metrics, convention, labels);
    if (convention.ties == rank::Ties::kFileOrder && is_sorted_by_label(data)) {
      if (const auto warning = label_order_warning(data, scores, metrics.front(), convention.empty))
        Console(true).warn(*warning);
    }
    Console(true).note(describe(convention, data));
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      print(fmt::format("{} {:.6f}\n", name_of(metrics[index]), values[index]));
    }
  }
};

struct Export {
  std::string model_path;
  std::string format;
  std::string names_path;
  rank::ExportOptions options;

  void declare(CLI::App& command) {
    command.add_option("MODEL", model_path, "A run's model.json")->required();
    command.add_option("--format", format)
        ->required()
        ->check(CLI::IsMember({"ranklib", "elasticsearch", "opensearch", "solr"}));
    command.add_option("--names", names_path,
                       "A file of feature names: one a line, lines of `id name`, or XGBoost's feature map");
    command.add_option("--name", options.name, "The model's name in the search engine")
        ->capture_default_str();
    command.add_flag("--non-negative", options.non_negative,
                     "Keep every score of the training data above zero");
  }

  void run(const Placement& /*placement*/) {
    const rank::Model model = rank::read_model(model_path);
    if (!names_path.empty()) options.feature_names = read_feature_names(names_path, model);
    print(format == "ranklib" ? to_ranklib(model, options)
          : format == "solr"  ? to_solr(model, options)
                              : to_elasticsearch(model, options));
  }
};

struct Generate {
  std::string like = "yahoo";
  rank::Shape given;
  rank::Notation notation;
  std::uint64_t seed = 1;

  void declare(CLI::App& command) {
    command.add_option("--shape", like, "The public data set whose size to take")
        ->check(CLI::IsMember({"yahoo", "web30k"}))
        ->capture_default_str();
    command.add_option("--rows", given.rows)->check(CLI::Range(2, 1 << 30));
    command.add_option("--queries", given.queries)->check(CLI::Range(1, 1 << 29));
    command.add_option("--features", given.features)->check(CLI::Range(1, rank::kHighestFeatureId));
    command.add_option("--decimals", notation.decimals)->check(CLI::Range(1, 6))->capture_default_str();
    command.add_flag("--dense", notation.dense, "Print `label qid f1 ... fN` in place of LETOR text");
    command.add_option("--seed", seed, "Another seed gives other queries for the same hidden model")
        ->capture_default_str();
  }

  void run(const Placement& placement) const {
    const rank::Shape shape = complete_shape(given, like == "yahoo" ? rank::kYahooShape : rank::kWeb30kShape);
    write_synthetic(shape, seed, notation, placement.threads, print);
  }
};

// Under a launcher, the root rank does the work.
template <class Command>
void add(CLI::App& app, const char* name, const char* summary, Communicator& communicator) {
  const auto command = std::make_shared<Command>();
  CLI::App& parser = *app.add_subcommand(name, summary);
  command->declare(parser);
  parser.callback([command, &communicator] {
    const Placement placement = place(communicator, {.device = DeviceKind::kCpu});
    if (communicator.is_root()) command->run(placement);
  });
}

}  // namespace

void add_rank_commands(CLI::App& app, Invocation& invocation) {
  Communicator& communicator = invocation.communicator;
  add<Predict>(app, "predict", "Print a ranking model's score for each row, in the file's order",
               communicator);
  add<Metrics>(app, "metrics", "Print NDCG, ERR, MAP, MRR and P of a file of scores", communicator);
  add<Export>(app, "export", "Print a ranking model for RankLib, Elasticsearch, OpenSearch or Solr",
              communicator);
  add<Generate>(app, "generate", "Print synthetic ranking data, for benchmarks", communicator);
}

}  // namespace Atoll
