#include "rank/fine_features.hpp"

#include <algorithm>
#include <cmath>

#include "rank/documents.hpp"

namespace Atoll::rank {
namespace {

// Of the neighbours in a query that differ, the share that a float may make equal. Large counts lose fewer.
constexpr double kMaxMergedShare = 0.001;

}  // namespace

bool are_fine(const Dataset& data, const ValueOf& value_of) {
  double different = 0;
  double merged = 0;
  std::vector<double> values;
  for (const Query& query : data.queries) {
    values.resize(query.size());
    std::ranges::transform(documents_of(data, query), values.begin(), value_of);
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    std::ranges::sort(values);
    for (std::size_t at = 1; at < values.size(); ++at) {
      if (values[at - 1] == values[at]) continue;
      ++different;
      if (std::abs(values[at]) >= kLargeValue &&
          static_cast<float>(values[at - 1]) == static_cast<float>(values[at]))
        ++merged;
    }
  }
  return merged > kMaxMergedShare * different;
}

double query_base(std::span<const Document> documents, const ValueOf& value_of) {
  return value_of(std::ranges::max(documents, {},
                                   [&](const Document& document) { return std::abs(value_of(document)); }));
}

std::vector<int> find_fine_features(const Dataset& data) {
  std::vector<int> ids;
  for (int id = 0; id < data.width; ++id) {
    if (has_offsets(data, id) &&
        are_fine(data, [&](const Document& document) { return feature_value(data, document, id); }))
      ids.push_back(id);
  }
  return ids;
}

Dataset with_query_bases(Dataset data, const std::vector<int>& ids) {
  const Dataset original = data;
  const auto storage = std::make_shared<std::vector<std::vector<float>>>(1);
  storage->front().resize(data.documents.size() * data.width);
  auto offsets = std::make_shared<std::vector<std::vector<double>>>(
      data.offsets ? *data.offsets : std::vector<std::vector<double>>());
  offsets->resize(data.width);
  for (const int id : ids) (*offsets)[id].resize(data.rows);

  for (const Query& query : data.queries) {
    float* const first_row = &storage->front()[std::size_t(query.begin) * data.width];
    const std::span<const Document> documents = documents_of(original, query);
    for (int place = 0; place < query.size(); ++place) {
      float* const row = first_row + std::size_t(place) * data.width;
      std::copy_n(documents[place].features, data.width, row);
      data.documents[query.begin + place].features = row;
    }
    for (const int id : ids) {
      const double base = query_base(
          documents, [&](const Document& document) { return feature_value(original, document, id); });
      for (int place = 0; place < query.size(); ++place) {
        const double value = feature_value(original, documents[place], id);
        const float rest = first_row[std::size_t(place) * data.width + id] = static_cast<float>(value - base);
        (*offsets)[id][documents[place].row] = value - rest;
      }
    }
  }
  data.storage = storage;
  data.offsets = std::move(offsets);
  return data;
}

}  // namespace Atoll::rank
