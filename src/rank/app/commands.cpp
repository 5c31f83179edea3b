#include "rank/app/commands.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <iterator>

#include "app/cli/console.hpp"
#include "io/input_file.hpp"
#include "rank/alignment.hpp"
#include "rank/evaluation.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/fusion/solve.hpp"
#include "rank/io/exports.hpp"
#include "rank/io/feature_names.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/synthetic.hpp"
#include "rank/io/trec_files.hpp"

namespace Atoll::rank {
namespace {

struct Predict {
  std::string model_path;
  std::vector<std::string> data_paths;
  bool labels = false;
  bool trec = false;
  std::optional<std::string> tag;
  DataFlags flags;

  void declare(CLI::App& command) {
    command.add_option("MODEL", model_path, "A run's model.json")->required();
    command.add_option("DATA", data_paths, "Ranking data or, for a fusion, its TREC runs")->required();
    CLI::Option* const as_labels = command.add_flag("--labels", labels, "Print the nearest label instead");
    command.add_flag("--trec", trec, "Print a TREC run instead")->excludes(as_labels);
    command.add_option("--tag", tag, "The TREC run's name, in place of atoll");
    flags.declare(command);
  }

  void run(const Placement& placement) const {
    const Model model = read_model(model_path);
    if (model.kind == ModelKind::kFusion) return print_fused(model);
    if (data_paths.size() > 1)
      throw InputError("this model scores one file of ranking data; only a fusion takes several");
    if (tag && !trec) throw InputError("--tag requires --trec");
    ReadOptions options = options_for(model);
    options.encoding = flags.encoding;
    options.checks = flags.checks();
    options.need_labels = false;
    options.need_queries = options.keep_document_names = trec;
    const Dataset data = read_data(data_paths.front(), options, placement);
    const std::vector<double> scores = predict(model, data, placement.threads);
    if (const std::optional<std::string> rows = describe_non_finite(scores, data))
      throw InputError(*rows + "; guard the formula's divisions and logarithms, or mend the data");
    if (trec) return print_run(to_run(data, scores));
    std::string text;
    for (const double score : scores) {
      fmt::format_to(std::back_inserter(text), "{}\n", labels ? predicted_label(score, model.labels) : score);
    }
    print_output(text);
  }

  void print_fused(const Model& model) const {
    if (labels) throw InputError("fused scores are not labels; drop --labels");
    const std::vector<TrecTable> runs =
        read_runs({data_paths.begin(), data_paths.end()}, flags.encoding, flags.checks());
    const TrecTable fused = fuse(model, runs, flags.options);
    const std::vector<std::string> names = run_names(runs);
    for (const std::string& note : notes_on_pairing(std::span(model.feature_names).subspan(1), names))
      Console(true).note(note);
    print_run(fused);
  }

  void print_run(const TrecTable& run) const { print_output(format_run(run, tag.value_or("atoll"))); }
};

struct Export {
  std::string model_path;
  std::string format;
  std::string template_path;
  std::string names_path;
  DataFlags flags;
  ExportOptions options;

  void declare(CLI::App& command) {
    command.add_option("MODEL", model_path, "A run's model.json")->required();
    CLI::Option* const formats =
        command.add_option("--format", format)->check(CLI::IsMember(export_formats()));
    command
        .add_option("--template", template_path, "Your own query, in which each {{parameter}} is filled in")
        ->excludes(formats);
    command.add_option("--names", names_path,
                       "A file of feature names: one a line, lines of `id name`, or XGBoost's feature map");
    command.add_option("--name", options.name, "The model's name in the search engine")
        ->capture_default_str();
    command.add_option("--store", options.store, "The Solr feature store that holds the features");
    command.add_flag("--non-negative,!--allow-negative", options.non_negative,
                     "Whether the scores are kept from falling below zero, as they are by default");
    flags.declare(command);
  }

  void run(const Placement& /*placement*/) const {
    if (format.empty() && template_path.empty()) throw InputError("give --format or --template");
    const Model model = read_model(model_path);
    Console console(true);
    ExportOptions complete = options;
    complete.observer = &console;
    complete.checks = flags.checks();
    if (!names_path.empty()) complete.feature_names = read_feature_names(names_path, model, flags.encoding);
    print_output(format.empty() ? fill_template(model, read_text(template_path, flags.encoding), complete)
                                : export_model(model, format, complete));
  }
};

struct Generate {
  std::string like = "yahoo";
  Shape given;
  Notation notation;
  std::uint64_t seed = 1;

  void declare(CLI::App& command) {
    command.add_option("--shape", like, "The public data set whose size to take")
        ->check(CLI::IsMember({"yahoo", "web30k"}))
        ->capture_default_str();
    command.add_option("--rows", given.rows)->check(CLI::Range(2, 1 << 30));
    command.add_option("--queries", given.queries)->check(CLI::Range(1, 1 << 29));
    command.add_option("--features", given.features)->check(CLI::Range(1, kHighestFeatureId));
    command.add_option("--decimals", notation.decimals)->check(CLI::Range(1, 6))->capture_default_str();
    command.add_flag("--dense", notation.dense, "Print `label qid f1 ... fN` in place of LETOR text");
    command.add_option("--seed", seed, "Another seed gives other queries for the same hidden model")
        ->capture_default_str();
  }

  void run(const Placement& placement) const {
    const Shape shape = complete_shape(given, like == "yahoo" ? kYahooShape : kWeb30kShape);
    write_synthetic(shape, seed, notation, placement.threads, print_output);
  }
};

}  // namespace

void add_commands(CommandLine& line) {
  add_rank_command<Predict>(line, "predict", "Print a ranking model's score for each row, or a fusion's run");
  add_rank_command<Export>(line, "export",
                           "Print a ranking model for a search engine, or fill in your own query");
  add_rank_command<Generate>(line, "generate", "Print synthetic ranking data, for benchmarks");
  add_metrics_command(line);
}

}  // namespace Atoll::rank
