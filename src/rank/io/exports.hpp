// A model in the formats of search engines. None of them needs the bias, which changes no ranking.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rank/model.hpp"

namespace Atoll::rank {

struct ExportOptions {
  std::string name = "atoll";
  // By id. Without them, the names in the training file's header, or else f1, f2 and so on.
  std::vector<std::string> feature_names;
  // Adds a constant that keeps every training score positive: Lucene refuses negative ones.
  bool non_negative = false;
  std::string store = {};  // Solr's feature store, unless it is the default one
  // Told of an engine's limit that the export passes.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

std::vector<std::string> export_formats();

// These throw InputError for a model that the format cannot hold.
std::string export_model(const Model& model, const std::string& format, const ExportOptions& options);
std::string to_ranklib(const Model& model, const ExportOptions& options);
std::string to_elasticsearch(const Model& model, const ExportOptions& options);
std::string to_opensearch(const Model& model, const ExportOptions& options);
std::string to_solr(const Model& model, const ExportOptions& options);
std::string to_expression(const Model& model, const ExportOptions& options);

}  // namespace Atoll::rank
