#include "rank/training/prepare.hpp"

#include <fmt/core.h>

#include <numeric>

#include "rank/alignment.hpp"
#include "rank/data_checks.hpp"
#include "rank/fine_features.hpp"
#include "rank/formula/parser.hpp"
#include "rank/metrics.hpp"

namespace Atoll::rank {
namespace {

void check_shape(const char* name, const Dataset& part, const Dataset& train) {
  if (part.documents.empty()) throw InputError(fmt::format("the {} data is empty", name));
  if (part.width == train.width) return;
  throw InputError(fmt::format("the {} data has {} features, and the training data {}; give both the same",
                               name, part.width - part.first_id, train.width - train.first_id));
}

bool ranks(const RankOptions& options) { return parse_metric(options.fitness).value_or(Metric()).ranks(); }

}  // namespace

bool has_query_bases(const Dataset& train, const RankOptions& options) {
  return !options.formula && ranks(options) && !train.is_sparse();
}

std::vector<int> needed_features(const Dataset& train, const RankOptions& options) {
  if (!options.formula) {
    std::vector<int> ids(train.width - train.first_id);
    std::iota(ids.begin(), ids.end(), train.first_id);
    return ids;
  }
  Model model;
  model.formula = *options.formula;
  model.first_id = train.first_id;
  model.width = train.width;
  model.feature_names = train.feature_names;
  for (const Parameter& parameter : options.parameters) model.parameters.push_back({parameter.name});
  return blaming("rank.formula", [&] { return parse_formula(model).used(Node::Kind::kFeature); });
}

Prepared prepare(RankingData data, Options& options, int threads) {
  const DataChecks checks = options.data_checks();
  std::vector<Dataset*> parts{&data.train};
  check_shape("training", data.train, data.train);
  if (data.valid) check_shape("validation", *parts.emplace_back(&*data.valid), data.train);
  if (data.test) check_shape("test", *parts.emplace_back(&*data.test), data.train);
  blaming("rank.baseline", [&] {
    if (data.baseline) data.baseline = align_to(*data.baseline, data.train, checks);
  });

  if (!data.train.is_pool)
    check_columns(
        data.train,
        options.rank.formula ? std::optional(needed_features(data.train, options.rank)) : std::nullopt,
        checks);
  for (Dataset* const part : parts) {
    if (ranks(options.rank)) check_counts(*part, options.rank.gain, checks);
    if (!checks.enabled) part->offsets = nullptr;
  }
  const Gain gain = resolve(options.rank.gain, data.train.gain);

  std::vector<int> fine_features = find_fine_features(data.train);
  const bool needs_bases = !fine_features.empty() && has_query_bases(data.train, options.rank);
  for (Dataset* const part : parts) {
    part->gain = gain;
    if (checks.enabled) *part = in_canonical_order(*part, threads);
    if (needs_bases && !part->is_sparse()) *part = with_query_bases(*part, fine_features);
  }
  return {std::move(data), std::move(fine_features)};
}

}  // namespace Atoll::rank
