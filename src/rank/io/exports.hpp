// A model in the formats of search engines. None of them needs the bias, which changes no ranking.
#pragma once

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
};

// These throw InputError for a model that the format cannot hold.
std::string to_ranklib(const Model& model, const ExportOptions& options);
std::string to_elasticsearch(const Model& model, const ExportOptions& options);
std::string to_solr(const Model& model, const ExportOptions& options);

}  // namespace Atoll::rank
