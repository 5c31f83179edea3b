#include "rank/dataset.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "cluster/threads.hpp"
#include "kernels/common/random.hpp"
#include "rank/documents.hpp"
#include "rank/sparse_matrix.hpp"
#include "support/hash.hpp"

namespace Atoll::rank {
namespace {

// Hashes documents alike whether their storage is dense or sparse.
class DocumentHasher {
 public:
  // Features before `first_id` are left out.
  DocumentHasher(const Dataset& data, int first_id)
      : data_(data), first_id_(first_id), zeros_(data.is_sparse() ? data.width : 0) {}

  void add(const Document& document, Hash& hash) {
    hash.add(std::bit_cast<std::uint32_t>(document.label));
    if (data_.is_sparse()) {
      const SparseRow row = sparse_features_of(data_, document);
      for (int i = 0; i < row.size(); ++i) zeros_[row.indices[i]] = row.values[i];
      hash.add(bytes_of(std::span(zeros_).subspan(first_id_)));
      for (const int id : row.indices) zeros_[id] = 0;
    } else {
      hash.add(bytes_of(std::span(document.features, data_.width).subspan(first_id_)));
    }
    if (!data_.offsets) return;
    for (const std::vector<double>& of_feature : *data_.offsets) {
      if (!of_feature.empty()) hash.add(std::bit_cast<std::uint64_t>(of_feature[document.row]));
    }
  }

  // The same for any order of the columns.
  std::uint64_t of_values(const Document& document) const {
    std::uint64_t sum = 0;
    for (const float value : data_.is_sparse() ? sparse_features_of(data_, document).values
                                               : std::span(document.features, data_.width).subspan(first_id_))
      sum += value == 0 ? 0 : Hash().add(std::bit_cast<std::uint32_t>(value)).value();
    return Hash().add(sum).add(std::bit_cast<std::uint32_t>(document.label)).value();
  }

 private:
  const Dataset& data_;
  int first_id_;
  std::vector<float> zeros_;
};

Dataset without_queries(Dataset data) {
  data.documents = {};
  data.queries = {};
  return data;
}

void append_query(const Query& query, std::span<const Document> documents, Dataset& data) {
  Query& copy = data.queries.emplace_back(query);
  copy.begin = data.size();
  copy.end = data.size() + query.size();
  data.documents.insert(data.documents.end(), documents.begin(), documents.end());
}

// Holds out the queries that a shuffle puts in the range.
std::pair<Dataset, Dataset> split_at_random(const Dataset& data, Range held, std::uint64_t seed) {
  std::vector<int> shuffled(data.queries.size());
  Random({seed}, 0, Purpose::kSampling).permutation(shuffled.data(), static_cast<int>(shuffled.size()));

  const Dataset empty = without_queries(data);
  std::pair parts(empty, empty);
  for (std::size_t index = 0; index < shuffled.size(); ++index) {
    const Query& query = data.queries[index];
    append_query(query, documents_of(data, query),
                 held.contains(shuffled[index]) ? parts.second : parts.first);
  }
  return parts;
}

}  // namespace

double feature_value(const Dataset& data, const Document& document, int id) {
  if (id >= data.width) return 0;
  const double offset = has_offsets(data, id) ? (*data.offsets)[id][document.row] : 0;
  if (!data.is_sparse()) return offset == 0 ? document.features[id] : document.features[id] + offset;
  const SparseRow row = sparse_features_of(data, document);
  const auto found = std::ranges::lower_bound(row.indices, id);
  return found != row.indices.end() && *found == id ? row.values[found - row.indices.begin()] + offset : 0;
}

LabelRange label_range(const Dataset& data) {
  const auto [lowest, highest] = std::ranges::minmax(data.documents, {}, &Document::label);
  return {lowest.label, highest.label};
}

float majority_label(const Dataset& data) {
  std::map<float, int> counts;
  for (const Document& document : data.documents) ++counts[document.label];
  return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

std::uint64_t fingerprint(const Dataset& data, int threads) {
  std::vector<std::uint64_t> by_query(data.queries.size());
  parallel_for(threads, std::ssize(by_query), [&](std::int64_t query, int) {
    Hash hash;
    DocumentHasher hasher(data, 0);
    for (const Document& document : documents_of(data, data.queries[query])) hasher.add(document, hash);
    for (const float label : data.queries[query].unretrieved) hash.add(std::bit_cast<std::uint32_t>(label));
    if (const double weight = data.queries[query].weight; weight != 1)
      hash.add(std::bit_cast<std::uint64_t>(weight));
    by_query[query] = hash.value();
  });
  return Hash().add(bytes_of(by_query)).value();
}

// By the values alone as far as they differ, so that the order of the columns does not choose the held-out
// queries. Names only break ties, since arrays have none.
Dataset in_canonical_order(const Dataset& data, int threads) {
  using Key = std::pair<std::uint64_t, std::uint64_t>;  // hashes of the values, and of the whole
  std::vector<Document> documents(data.documents.size());
  std::vector<std::pair<Key, const Query*>> queries(data.queries.size());
  parallel_for(threads, std::ssize(queries), [&](std::int64_t index, int /*thread*/) {
    const Query& query = data.queries[index];
    DocumentHasher hasher(data, data.first_id);
    std::vector<std::pair<Key, Document>> hashed;
    for (const Document& document : documents_of(data, query)) {
      Hash hash;
      hasher.add(document, hash);
      hashed.emplace_back(Key{hasher.of_values(document), hash.value()}, document);
    }
    std::ranges::stable_sort(hashed, {}, [](const auto& each) { return each.first; });
    Hash of_values;
    Hash of_whole;
    for (int place = 0; place < query.size(); ++place) {
      of_values.add(hashed[place].first.first);
      of_whole.add(hashed[place].first.second);
      documents[query.begin + place] = hashed[place].second;
    }
    queries[index] = {{of_values.value(), of_whole.value()}, &query};
  });
  std::ranges::sort(queries, {}, [](const auto& each) { return std::tie(each.first, each.second->name); });

  Dataset sorted = without_queries(data);
  for (const auto& [hash, query] : queries)
    append_query(*query, std::span(documents).subspan(query->begin, query->size()), sorted);
  return sorted;
}

Dataset without_weightless_queries(const Dataset& data) {
  Dataset rest = without_queries(data);
  for (const Query& query : data.queries) {
    if (query.weight > 0) append_query(query, documents_of(data, query), rest);
  }
  return rest;
}

std::pair<Dataset, Dataset> hold_out(const Dataset& data, int count, std::uint64_t seed) {
  return split_at_random(data, {0, count}, seed);
}

std::pair<Dataset, Dataset> hold_out_fold(const Dataset& data, int fold, int folds, std::uint64_t seed) {
  return split_at_random(data, block_range(std::ssize(data.queries), folds, fold), seed);
}

}  // namespace Atoll::rank
