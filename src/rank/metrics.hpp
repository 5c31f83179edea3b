// Ranking metrics in double precision: what is reported, and what the kernels are tested against.
//
// The gain is the data set's, and the discount 1 / log2(1 + rank). NDCG and ERR count every label above 0;
// the others count a document as relevant from label 1. A query is empty if all its labels are 0. A document
// whose score is NaN or infinite counts as not retrieved.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rank/dataset.hpp"
#include "rank/options.hpp"

namespace Atoll::rank {

enum class Measure { kNdcg, kErr, kMap, kMrr, kPrecision, kRecall, kAccuracy };

struct Metric {
  Measure measure = Measure::kNdcg;
  int depth = 0;  // 0 where there is no cut-off

  // False for accuracy, which judges each score by itself.
  bool ranks() const { return measure != Measure::kAccuracy; }
  // Whether labels between 0 and 1 count.
  bool is_graded() const { return measure == Measure::kNdcg || measure == Measure::kErr; }
  bool operator==(const Metric&) const = default;
};

// From `ndcg@K`, `err@K`, `p@K`, `recall@K`, `map`, `map@K`, `mrr`, `mrr@K` or `accuracy`, in any letter
// case.
std::optional<Metric> parse_metric(std::string_view name);
std::string name_of(const Metric& metric);

// NDCG, ERR, MAP, MRR and precision.
std::vector<Metric> ranking_metrics(int depth);
// NDCG, MAP, recall, MRR and precision.
std::vector<Metric> trec_metrics(int depth, int recall_depth);

// The cut-offs in reports.
inline constexpr int kUsualDepth = 10;
inline constexpr int kUsualRecallDepth = 100;

struct Convention {
  EmptyQueries empty = EmptyQueries::kZero;
  std::optional<Ties> ties = {};  // by default the mean, but for a pool its own order, which is trec_eval's
};

// States the convention as it applies to these labels, in one sentence for the user.
std::string describe(const Convention& convention, const Dataset& data);

inline bool is_relevant(float label) { return label >= 1; }
double gain(float label, Gain kind = Gain::kExponential);
double discount(int rank);  // from 0

// ERR's probability that the user stops at a document: the gain over 16, or over 2^max_label if that is more.
double stop_probability(float label, float max_label);

// What a query's value depends on besides its labels.
struct Grading {
  EmptyQueries empty = EmptyQueries::kZero;
  float max_label = 0;
  Gain gain = Gain::kExponential;
};

// A ranking metric of one query's labels, of which the first `retrieved` are in the order of their scores. If
// those `scores` are given, it is the mean over the orders of equal ones. Empty for a query that is skipped.
std::optional<double> query_metric(const Metric& metric, std::span<const float> labels, std::size_t retrieved,
                                   const Grading& grading, std::span<const double> scores = {});

// The nearest integer label in the range.
double predicted_label(double score, LabelRange labels);

// A query's documents that have a finite score, from the best, and tied ones in the file's order. Scores are
// indexed by Document::row.
std::vector<Document> ranked(std::span<const Document> documents, std::span<const double> scores);

// One query's part in a metric, which is the sum of the sums over that of the weights.
struct QueryValue {
  double sum = 0;
  double weight = 0;  // the query's; 0 if it is skipped; for accuracy, times its rows

  double mean() const { return sum / weight; }
};

// As evaluate(), for each query.
std::vector<QueryValue> evaluate_queries(const Dataset& data, std::span<const double> scores,
                                         const Metric& metric, const Convention& convention,
                                         LabelRange predictable);

// Each metric's mean over the queries, or for accuracy over the documents, with predictions clamped to
// `predictable`. Scores are indexed by Document::row.
std::vector<double> evaluate(const Dataset& data, std::span<const double> scores,
                             std::span<const Metric> metrics, const Convention& convention,
                             LabelRange predictable);

}  // namespace Atoll::rank
