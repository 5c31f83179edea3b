// A learning-to-rank data set: labelled feature vectors, grouped by query. Installed, so limited to C++17.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace Atoll::rank {

inline constexpr int kHighestFeatureId = 100'000;
inline constexpr float kHighestLabel = 1000;  // its gain still fits a double

struct Document {
  // By id; a file that counts from 1 leaves feature 0 at zero. Null if the data set is_sparse().
  const float* features = nullptr;
  float label = 0;
  int row = 0;  // its index among the rows of the file
};

// The range of Dataset::documents that belongs to one query.
struct Query {
  std::string name;
  int begin = 0;
  int end = 0;
  std::vector<float> unretrieved =
      {};  // the labels of judged documents that it lacks; the ideal ranking has them

  double weight = 1;      // in every mean over the queries
  std::string text = {};  // what was searched for, if the name is only an id
  double reference = 0;   // the baseline's fitness, where the aim has a risk

  int size() const { return end - begin; }
};

struct SparseMatrix;

// What a label is worth in NDCG: 2^label - 1, or as in trec_eval the label itself.
enum class Gain { kExponential, kLinear };

// A row of a click log.
struct Exposure {
  float position = 0;  // from 1
  float impressions = 1;
  float clicks = 0;
};

// A search maximises the mean over the queries of
//
//     fitness - risk * max(reference - fitness, 0) + rate * secondary
//
// where the last is the discounted sum of a feature over the results that the fitness counts.
struct Aim {
  double risk = 0;
  int secondary = -1;    // the feature's id, if there is one
  double direction = 1;  // -1 if less of it is better
  double rate = 0;
};

// Copies and subsets share the feature values. These lie in `storage` or, for wide data that is nearly all
// zeros, in `sparse_features`.
struct Dataset {
  std::filesystem::path path;
  int width = 1;                    // one more than the highest feature id
  int first_id = 1;                 // 0 if the file uses that id
  int rows = 0;                     // in the entire file, of which this may be a subset
  std::vector<Document> documents;  // query by query
  std::vector<Query> queries;
  std::vector<std::string> feature_names;  // by id, if the file has a header
  // By row, if they were asked for. Subsets share them.
  std::shared_ptr<std::vector<std::string>> document_names = std::make_shared<std::vector<std::string>>();
  std::shared_ptr<const std::vector<std::vector<float>>> storage;
  std::string label_name = {};                               // if the file has a header
  std::shared_ptr<const SparseMatrix> sparse_features = {};  // indexed [Document::row][id]
  Gain gain = Gain::kExponential;
  bool is_pool = false;  // of runs, as fusion/pool.hpp describes

  // A feature's value is its float plus its offset, which keeps the digits of large values such as
  // timestamps. Indexed [id][Document::row], and empty or null where there are none.
  std::shared_ptr<const std::vector<std::vector<double>>> offsets = {};

  // By row, for a click log. Training makes its labels from these.
  std::shared_ptr<const std::vector<Exposure>> exposures = {};
  Aim aim = {};
  bool has_weights = false;
  bool names_are_ids = true;  // rather than titles, which two documents may share

  int size() const { return static_cast<int>(documents.size()); }
  bool is_sparse() const { return sparse_features != nullptr; }
};

struct LabelRange {
  float lowest = 0;
  float highest = 0;
};

// From here up a float cannot hold every whole number, and values get offsets.
inline constexpr double kLargeValue = 0x1p24;

// With any offset. A feature that the data lacks is 0.
double feature_value(const Dataset& data, const Document& document, int id);

inline bool has_offsets(const Dataset& data, int id) {
  return data.offsets && id < static_cast<int>(data.offsets->size()) && !(*data.offsets)[id].empty();
}

// These two take a value for each row, and throw InputError. A query's rows must agree on its weight.
void set_weights(Dataset& data, const std::vector<double>& weights);
// Positions may count from 0 or from 1, and are rounded.
void set_exposures(Dataset& data, std::vector<Exposure> exposures);

LabelRange label_range(const Dataset& data);

// The most frequent label; of several, the lowest.
float majority_label(const Dataset& data);

// A hash of the features, labels and grouping, by which a checkpoint recognises its data. It is the same
// for dense and sparse storage.
std::uint64_t fingerprint(const Dataset& data, int threads);

// The same data with its queries, and the documents of each, in an order that depends on their content alone.
// Whatever is trained on it therefore does not depend on the order of the rows.
Dataset in_canonical_order(const Dataset& data, int threads);

Dataset without_weightless_queries(const Dataset& data);

// Holds out `count` randomly chosen queries. Returns the remaining queries, then the held-out ones.
std::pair<Dataset, Dataset> hold_out(const Dataset& data, int count, std::uint64_t seed);

// Holds out one of `folds` parts that differ in size by one query at most, and together hold each query once.
std::pair<Dataset, Dataset> hold_out_fold(const Dataset& data, int fold, int folds, std::uint64_t seed);

}  // namespace Atoll::rank
