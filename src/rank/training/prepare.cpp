#include "rank/training/prepare.hpp"

#include <fmt/core.h>

#include <numeric>

#include "engine/checks.hpp"
#include "rank/alignment.hpp"
#include "rank/clicks/click_labels.hpp"
#include "rank/data_checks.hpp"
#include "rank/feature_finder.hpp"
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

// Without its risk and its rate, which come after the references.
Aim aim_of(const Dataset& train, const RankOptions& options) {
  if (!options.secondary) return {};
  const bool is_lowered = options.secondary->starts_with('-');
  return {.secondary =
              FeatureFinder(train).id_of("rank.secondary", options.secondary->substr(is_lowered ? 1 : 0)),
          .direction = is_lowered ? -1.0 : 1.0};
}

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
  std::vector<int> ids =
      blaming("rank.formula", [&] { return parse_formula(model).used(Node::Kind::kFeature); });
  const int secondary = aim_of(train, options).secondary;
  if (secondary >= 0 && !std::ranges::binary_search(ids, secondary))
    ids.insert(std::ranges::lower_bound(ids, secondary), secondary);
  return ids;
}

Prepared prepare(RankingData data, Options& options, int threads, Observer& observer) {
  const DataChecks checks = options.data_checks();
  std::vector<Dataset*> parts{&data.train};
  check_shape("training", data.train, data.train);
  if (data.valid) check_shape("validation", *parts.emplace_back(&*data.valid), data.train);
  if (data.test) check_shape("test", *parts.emplace_back(&*data.test), data.train);
  blaming("rank.baseline", [&] {
    if (data.baseline) data.baseline = align_to(*data.baseline, data.train, checks);
  });

  const std::vector<int> features = needed_features(data.train, options.rank);
  if (!data.train.is_pool)
    check_columns(data.train, options.rank.formula ? std::optional(features) : std::nullopt, checks);
  for (Dataset* const part : parts) {
    if (ranks(options.rank)) check_counts(*part, options.rank.gain, checks);
    if (!checks.enabled) part->offsets = nullptr;
  }
  const Gain gain = resolve(options.rank.gain, data.train.gain);
  refuse_if(!ranks(options.rank) && data.train.has_weights, "rank.fitness",
            "accuracy counts rows, and takes no weights of queries");
  for (Dataset* const part : parts) {
    if (part->has_weights) {
      *part = without_weightless_queries(*part);
    } else if (data.train.has_weights) {
      observer.warn(part->path.string() + " has no weights, so its queries count equally");
    }
  }
  std::optional<PositionBias> bias = label_by_clicks(parts, features, options.rank, checks, observer);
  const Aim aim = aim_of(data.train, options.rank);

  std::vector<int> fine_features = find_fine_features(data.train);
  const bool needs_bases = !fine_features.empty() && has_query_bases(data.train, options.rank);
  for (Dataset* const part : parts) {
    part->gain = gain;
    part->aim = aim;
    if (checks.enabled) *part = in_canonical_order(*part, threads);
    if (needs_bases && !part->is_sparse()) *part = with_query_bases(*part, fine_features);
  }
  return {std::move(data), std::move(fine_features), std::move(bias)};
}

}  // namespace Atoll::rank
