// A model in the formats of search engines. None of them needs the bias, which changes no ranking.
#pragma once

#include <string>
#include <vector>

#include "rank/model.hpp"
#include "support/data_checks.hpp"
#include "support/observer.hpp"

namespace Atoll::rank {

struct ExportOptions {
  std::string name = "atoll";
  // By id. Without them, the names in the training file's header, or else f1, f2 and so on.
  std::vector<std::string> feature_names;
  // Keeps the scores from falling below zero, which Lucene refuses or raises to 0.
  bool non_negative = true;
  std::string store = {};  // Solr's feature store, unless it is the default one
  // Told of an engine's setting that the export needs raised, and of the version that it needs.
  Observer* observer = &Observer::none();
  DataChecks checks = {};
};

std::vector<std::string> export_formats();

// These throw InputError for a model that the format cannot hold.
std::string export_model(const Model& model, const std::string& format, const ExportOptions& options);
// The user's own query, with each {{NAME}} filled in: a formula's parameter, a linear model's weight of a
// feature, or a fusion's of a run. Other names stay, since they may be the engine's own.
std::string fill_template(const Model& model, std::string_view text, const ExportOptions& options);
std::string to_ranklib(const Model& model, const ExportOptions& options);
std::string to_elasticsearch(const Model& model, const ExportOptions& options);
std::string to_opensearch(const Model& model, const ExportOptions& options);
std::string to_solr(const Model& model, const ExportOptions& options);
std::string to_expression(const Model& model, const ExportOptions& options);

}  // namespace Atoll::rank
