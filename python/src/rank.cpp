// Data sets, models, fusion and metrics.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <set>

#include "io/output_file.hpp"
#include "io/spelling.hpp"
#include "python/src/calls.hpp"
#include "python/src/options.hpp"
#include "rank/app/keys.hpp"
#include "rank/data_checks.hpp"
#include "rank/fusion/solve.hpp"
#include "rank/io/exports.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/reader.hpp"
#include "rank/io/trec_files.hpp"
#include "rank/measure.hpp"

namespace Atoll::python {
namespace {

using Names = std::vector<std::string>;

DataChecks checks_of(const Names& accept) { return {accept, true, Door::kPython}; }

template <class Real>
FeatureRows rows_of(const Array<Real, 2>& features) {
  const auto view = features.view();
  return {features.shape(0), features.shape(1),
          [view](std::size_t row, float* values) {
            for (std::size_t column = 0; column < view.shape(1); ++column)
              values[column] = static_cast<float>(view(row, column));
          },
          [view](std::size_t row, std::size_t column) { return double{view(row, column)}; }};
}

// Names by id, from those of the columns.
Names by_id(Names columns, int first_id) {
  if (!columns.empty()) columns.insert(columns.begin(), first_id, "");
  return columns;
}

nb::list column_names(const Names& by_id, int first_id) {
  nb::list names;
  for (std::size_t id = first_id; id < by_id.size(); ++id) names.append(to_str(by_id[id]));
  return names;
}

template <class Real>
rank::Dataset make_dataset(const Array<Real, 2>& features, const Array<float, 1>& labels,
                           const Array<std::int64_t, 1>& queries, const Names& columns,
                           const std::string& argument) {
  const WithoutGil released;
  rank::Dataset data = naming(
      argument, [&] { return dataset_from_rows(rows_of(features), to_vector(labels), to_vector(queries)); });
  data.path = argument;
  data.feature_names = by_id(columns, data.first_id);
  return data;
}

// Each row has a position, impressions and clicks.
void set_exposure_rows(rank::Dataset& data, const Array<double, 2>& rows) {
  std::vector<rank::Exposure> exposures(rows.shape(0));
  for (std::size_t row = 0; row < exposures.size(); ++row)
    exposures[row] = {static_cast<float>(rows(row, 0)), static_cast<float>(rows(row, 1)),
                      static_cast<float>(rows(row, 2))};
  set_exposures(data, std::move(exposures));
}

template <class Real>
nb::object predict_rows(const rank::Model& model, const Array<Real, 2>& features) {
  return to_numpy(naming("X", [&] {
    const WithoutGil released;
    return predict(model, rows_of(features));
  }));
}

nb::tuple read_judgments(const std::filesystem::path& path, const std::string& encoding,
                         const Names& accept) {
  const rank::Dataset data = [&] {
    const WithoutGil released;
    rank::ReadOptions options;
    options.encoding = encoding;
    options.checks = checks_of(accept);
    return rank::read_dataset(path, options);
  }();
  std::vector<float> labels(data.rows);
  std::vector<std::int64_t> queries(data.rows);
  nb::list query_names;
  for (const rank::Query& query : data.queries) {
    for (int index = query.begin; index < query.end; ++index) {
      labels[data.documents[index].row] = data.documents[index].label;
      queries[data.documents[index].row] = &query - data.queries.data();
    }
    query_names.append(to_str(query.name));
  }
  return nb::make_tuple(
      data.offsets ? to_numpy(features_by_row<double>(data)) : to_numpy(features_by_row(data)),
      to_numpy(std::move(labels)), to_numpy(std::move(queries)), query_names, data.first_id,
      !data.feature_names.empty());
}

// The names, which must be distinct, as a file's would be taken.
Names checked_query_names(Names names, const Names& accept) {
  std::ranges::transform(names, names.begin(), normalised);
  const std::set<std::string_view> distinct(names.begin(), names.end());
  rank::check_query_names(std::vector(distinct.begin(), distinct.end()), "qid", checks_of(accept));
  return names;
}

// From {query: {document: value}}.
rank::TrecTable make_table(const nb::dict& queries, const std::string& argument) {
  rank::TrecTable table{argument, {}};
  for (const auto [query, documents] : queries) {
    table.queries.push_back({normalised(nb::cast<std::string>(query)), {}});
    for (const auto [document, value] : nb::cast<nb::dict>(documents))
      table.queries.back().documents.push_back({nb::cast<std::string>(document), nb::cast<double>(value)});
  }
  return table;
}

template <auto kRead>
rank::TrecTable read_table(const std::filesystem::path& path, const std::string& encoding,
                           const Names& accept) {
  return kRead(path, encoding, checks_of(accept));
}

nb::dict table_as_dict(const rank::TrecTable& table) {
  nb::dict queries;
  for (const rank::TrecQuery& query : table.queries) {
    nb::dict documents;
    for (const rank::TrecDocument& document : query.documents)
      documents[to_str(document.name)] = document.value;
    queries[to_str(query.name)] = documents;
  }
  return queries;
}

nb::dict metrics_as_dict(const std::vector<MetricValue>& metrics) {
  nb::dict values;
  for (const auto& [metric, value] : metrics) values[metric.c_str()] = value;
  return values;
}

nb::dict parts_as_dict(const EvaluatedModel& evaluated) {
  nb::dict parts;
  for (const PartMetrics& part : evaluated.parts) parts[part.part.c_str()] = metrics_as_dict(part.metrics);
  return parts;
}

nb::dict result_fields(const RankResult& result) {
  nb::dict baselines;
  for (const NamedBaseline& baseline : result.baselines)
    baselines[baseline.name.c_str()] = parts_as_dict(baseline.evaluated);
  if (result.ridge_seed) baselines["ridge_seed"] = parts_as_dict(*result.ridge_seed);
  if (result.best_feature) baselines["best_feature"] = parts_as_dict(*result.best_feature);
  if (result.majority_label) baselines["majority_label"] = parts_as_dict(*result.majority_label);
  nb::dict comparisons;
  nb::dict losses;
  for (const Comparison& each : result.comparisons) {
    comparisons[each.part.c_str()] =
        nb::make_tuple(result.compared_with, each.gain, nb::make_tuple(each.low, each.high), each.p_value);
    const auto loses = [](const QueryFitness& query) { return query.model < query.reference; };
    losses[each.part.c_str()] = nb::make_tuple(std::ranges::count_if(each.queries, loses), each.mean_loss);
  }
  nb::list front;
  for (const FrontPoint& point : result.front) {
    nb::dict parts;
    for (const auto& [part, fitness, secondary] : point.parts)
      parts[part.c_str()] = nb::make_tuple(fitness, secondary);
    front.append(nb::make_tuple(point.model, parts));
  }
  nb::dict fields;
  fields["model"] = result.model;
  fields["metrics"] = parts_as_dict(result);
  fields["baselines"] = baselines;
  fields["comparisons"] = comparisons;
  fields["losses"] = losses;
  fields["front"] = front;
  fields["position_bias"] = result.position_bias ? result.position_bias->by_position : std::vector<double>();
  fields["run"] = run_fields(result.run);
  return fields;
}

template <class Data>
nb::dict train(const Data& data, Keys (*keys_of)(rank::Settings&), const nb::dict& keywords,
               nb::handle monitor) {
  const Options options = options_from(keywords, keys_of);
  return result_fields(
      MonitorObserver(monitor).run([&](Observer& observer) { return solve(data, options, observer); }));
}

std::string export_model(const rank::Model& model, const std::string& format, const std::string& name,
                         const Names& columns, bool non_negative, const std::string& store,
                         const Names& accept, nb::handle monitor) {
  return MonitorObserver(monitor).run([&](Observer& observer) {
    return rank::export_model(
        model, format,
        {name, by_id(columns, model.first_id), non_negative, store, &observer, checks_of(accept)});
  });
}

std::string fill_template(const rank::Model& model, const std::string& text, const Names& accept,
                          nb::handle monitor) {
  return MonitorObserver(monitor).run([&](Observer& observer) {
    return rank::fill_template(model, text,
                               {.feature_names = {}, .observer = &observer, .checks = checks_of(accept)});
  });
}

// By column, or by run.
nb::object weights_of(const rank::Model& model) {
  std::vector<double> weights(model.width - model.first_id);
  for (const rank::Term& term : model.terms) weights[term.feature - model.first_id] = term.weight;
  return to_numpy(std::move(weights));
}

void bind_model(nb::module_& module) {
  using rank::Model;
  nb::class_<Model>(module, "Model")
      .def_static("read", rank::read_model)
      .def("write", [](const Model& model,
                       const std::filesystem::path& path) { write_file(path, format_model(model)); })
      .def("__getstate__", format_model)
      .def("__setstate__",
           [](Model& model, const std::string& json) { new (&model) Model(parse_model(json)); })
      .def_prop_ro("kind", [](const Model& model) { return std::string(name_of(model.kind)); })
      .def_prop_ro("columns", [](const Model& model) { return model.width - model.first_id; })
      .def_prop_ro("names",
                   [](const Model& model) { return column_names(model.feature_names, model.first_id); })
      .def_prop_ro("parameters",
                   [](const Model& model) {
                     nb::dict values;
                     for (const auto& [name, value] : model.parameters) values[name.c_str()] = value;
                     return values;
                   })
      .def_ro("fitness", &Model::fitness)
      .def_ro("formula", &Model::formula)
      .def_ro("bias", &Model::bias)
      .def_ro("rank_constant", &Model::rank_constant)
      .def("weights", weights_of)
      .def("predict", predict_rows<float>)
      .def("predict", predict_rows<double>)
      .def("fuse",
           [](const Model& model, const std::vector<rank::TrecTable>& runs, const nb::dict& keywords) {
             const Options options = options_from(keywords, rank::fusion_keys);
             const WithoutGil released;
             return fuse(model, runs, options);
           })
      .def("export", export_model)
      .def("fill_template", fill_template);
}

}  // namespace

void bind_ranking(nb::module_& module) {
  using nb::arg;
  using rank::Dataset, rank::Model, rank::TrecTable;
  using Runs = std::vector<TrecTable>;
  nb::class_<Dataset>(module, "Dataset")
      .def_static("from_arrays", make_dataset<float>)
      .def_static("from_arrays", make_dataset<double>)
      .def("set_weights",
           [](Dataset& data, const Array<double, 1>& weights) { set_weights(data, to_vector(weights)); })
      .def("set_exposures", set_exposure_rows);
  nb::class_<TrecTable>(module, "TrecTable")
      .def_static("from_dict", make_table)
      .def_static("read_run", read_table<rank::read_run>, nb::call_guard<WithoutGil>())
      .def_static("read_qrels", read_table<rank::read_qrels>, nb::call_guard<WithoutGil>())
      .def_rw("name", &TrecTable::name)
      .def("as_dict", table_as_dict);
  bind_model(module);

  module.def("read_judgments", read_judgments);
  module.def("checked_query_names", checked_query_names);
  module.def(
      "train_ranker",
      [](const Dataset& data, const std::optional<Dataset>& valid, const std::optional<Dataset>& test,
         const std::optional<Model>& baseline, const nb::dict& keywords, nb::handle monitor) {
        return train(RankingData{data, valid, test, baseline}, rank::ranker_keys, keywords, monitor);
      },
      arg(), arg().none(), arg().none(), arg().none(), arg(), arg());
  module.def(
      "train_fusion",
      [](const TrecTable& qrels, const Runs& runs, const std::optional<TrecTable>& test_qrels,
         const Runs& test_runs, const std::optional<Model>& baseline, const nb::dict& keywords,
         nb::handle monitor) {
        FusionData data{{qrels, runs}, {}, baseline};
        if (test_qrels) data.test = {*test_qrels, test_runs};
        return train(data, rank::fusion_keys, keywords, monitor);
      },
      arg(), arg(), arg().none(), arg(), arg().none(), arg(), arg());
  module.def("measure_scores", [](const Dataset& data, const Array<double, 1>& scores, const Names& metrics,
                                  const nb::dict& keywords) {
    return metrics_as_dict(
        measure(data, to_vector(scores), metrics, options_from(keywords, rank::ranker_keys)));
  });
  module.def("measure_run", [](const TrecTable& qrels, const TrecTable& run, const Names& metrics,
                               const nb::dict& keywords) {
    return metrics_as_dict(measure(qrels, run, metrics, options_from(keywords, rank::ranker_keys)));
  });
}

}  // namespace Atoll::python
