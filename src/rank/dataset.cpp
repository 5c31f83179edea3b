#include "rank/dataset.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "cluster/threads.hpp"
#include "kernels/common/random.hpp"
#include "rank/documents.hpp"
#include "rank/sparse_matrix.hpp"
#include "support/hash.hpp"

namespace Atoll::rank {
namespace {

// `zeros` has a zero for each feature, and is left so.
void hash_as_dense(const SparseRow& row, std::vector<float>& zeros, Hash& hash) {
  for (int i = 0; i < row.size(); ++i) zeros[row.indices[i]] = row.values[i];
  hash.add(bytes_of(zeros));
  for (const int id : row.indices) zeros[id] = 0;
}

// Holds out the queries that a shuffle puts in the range.
std::pair<Dataset, Dataset> split_at_random(const Dataset& data, Range held, std::uint64_t seed) {
  std::vector<int> shuffled(data.queries.size());
  Random({seed}, 0, Purpose::kSampling).permutation(shuffled.data(), static_cast<int>(shuffled.size()));

  Dataset empty;
  empty.path = data.path;
  empty.width = data.width;
  empty.first_id = data.first_id;
  empty.rows = data.rows;
  empty.feature_names = data.feature_names;
  empty.storage = data.storage;
  empty.sparse_features = data.sparse_features;
  empty.gain = data.gain;
  std::pair parts(empty, empty);
  for (std::size_t index = 0; index < shuffled.size(); ++index) {
    const Query& query = data.queries[index];
    Dataset& part = held.contains(shuffled[index]) ? parts.second : parts.first;
    part.queries.push_back({query.name, part.size(), part.size() + query.size(), query.unretrieved});
    std::ranges::copy(documents_of(data, query), std::back_inserter(part.documents));
  }
  return parts;
}

}  // namespace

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
    std::vector<float> zeros(data.is_sparse() ? data.width : 0);
    for (const Document& document : documents_of(data, data.queries[query])) {
      hash.add(std::bit_cast<std::uint32_t>(document.label));
      if (data.is_sparse()) {
        hash_as_dense(sparse_features_of(data, document), zeros, hash);
      } else {
        hash.add(bytes_of(std::span(document.features, data.width)));
      }
    }
    for (const float label : data.queries[query].unretrieved) hash.add(std::bit_cast<std::uint32_t>(label));
    by_query[query] = hash.value();
  });
  return Hash().add(bytes_of(by_query)).value();
}

std::pair<Dataset, Dataset> hold_out(const Dataset& data, int count, std::uint64_t seed) {
  return split_at_random(data, {0, count}, seed);
}

std::pair<Dataset, Dataset> hold_out_fold(const Dataset& data, int fold, int folds, std::uint64_t seed) {
  return split_at_random(data, block_range(std::ssize(data.queries), folds, fold), seed);
}

}  // namespace Atoll::rank
