#include "rank/clicks/click_labels.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "engine/checks.hpp"
#include "rank/clicks/position_bias.hpp"
#include "rank/documents.hpp"
#include "rank/metrics.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kNotedPositions = 10;

const Exposure& exposure_of(const Dataset& log, const Document& document) {
  return (*log.exposures)[document.row];
}
int position_of(const Exposure& exposure) { return static_cast<int>(exposure.position) - 1; }

std::uint64_t hash_of_features(const Dataset& log, const Document& document) {
  Hash hash;
  for (int id = 0; id < log.width; ++id)
    hash.add(std::bit_cast<std::uint64_t>(feature_value(log, document, id) + 0.0));
  return hash.value();
}

// A query's rows that were shown, by document. That is known by its id or else by its features; with
// `splits_changes`, a document whose features have changed is another.
std::vector<std::vector<Document>> rows_by_document(const Dataset& log, const Query& query,
                                                    bool splits_changes) {
  std::map<std::pair<std::string_view, std::uint64_t>, std::vector<Document>> found;
  for (const Document& row : documents_of(log, query)) {
    if (exposure_of(log, row).impressions == 0) continue;
    const std::string_view name =
        row.row < std::ssize(*log.document_names) ? (*log.document_names)[row.row] : std::string_view();
    const bool is_known_by_name = log.names_are_ids && !name.empty() && !splits_changes;
    found[{name, is_known_by_name ? 0 : hash_of_features(log, row)}].push_back(row);
  }
  std::vector<std::vector<Document>> documents;
  documents.reserve(found.size());
  for (auto& entry : found) documents.push_back(std::move(entry.second));
  return documents;
}

std::vector<Sighting> sightings_of(const Dataset& log, std::span<const Document> rows) {
  std::vector<Sighting> sightings;
  for (const Document& row : rows) {
    const Exposure& exposure = exposure_of(log, row);
    auto place = std::ranges::lower_bound(sightings, position_of(exposure), {}, &Sighting::position);
    if (place == sightings.end() || place->position != position_of(exposure))
      place = sightings.insert(place, {position_of(exposure), 0, 0});
    place->impressions += exposure.impressions;
    place->clicks += exposure.clicks;
  }
  return sightings;
}

int count_positions(const Dataset& log) {
  int positions = 1;
  for (const Exposure& row : *log.exposures) {
    if (row.impressions > 0) positions = std::max(positions, position_of(row) + 1);
  }
  return positions;
}

PositionBias estimate_bias(const Dataset& log) {
  const int positions = count_positions(log);
  if (positions == 1) return {"moves", {1}};
  std::vector<std::vector<Sighting>> documents;
  std::vector<Sighting> sightings;
  for (const Query& query : log.queries) {
    for (const std::vector<Document>& rows : rows_by_document(log, query, /*splits_changes=*/false))
      std::ranges::copy(documents.emplace_back(sightings_of(log, rows)), std::back_inserter(sightings));
  }
  if (auto bias = bias_from_moves(documents, positions)) return {"moves", std::move(*bias)};
  if (auto bias = bias_from_grades(sightings, positions)) return {"grades", std::move(*bias)};
  throw OptionError(
      "rank.position_bias",
      "the log cannot tell it, since too few documents were shown at several positions, and the first "
      "results may simply be the best; give it, as in 1,0.5,0.33, or log some traffic with results swapped");
}

PositionBias find_bias(std::span<Dataset* const> logs, const RankOptions& options) {
  if (options.position_bias.empty()) {
    PositionBias bias = estimate_bias(*logs.front());
    // So that hosts whose last bits differ make the same labels.
    for (double& value : bias.by_position) value = parse_real(fmt::format("{:.3g}", value)).value_or(1);
    return bias;
  }
  for (const Dataset* const log : logs) {
    refuse_if(
        count_positions(*log) > std::ssize(options.position_bias), "rank.position_bias",
        fmt::format("{} has {} positions; give a bias for each", log->path.string(), count_positions(*log)));
  }
  return {"given", options.position_bias};
}

void relabel(Dataset& log, std::span<const double> bias, Gain kind) {
  std::vector<Document> documents;
  std::vector<Query> queries;
  for (Query query : log.queries) {
    const std::vector<std::vector<Document>> shown = rows_by_document(log, query, /*splits_changes=*/true);
    query.begin = static_cast<int>(documents.size());
    for (const std::vector<Document>& rows : shown) {
      double clicks = 0;
      double looks = 0;
      for (const Sighting& sighting : sightings_of(log, rows)) {
        clicks += sighting.clicks;
        looks +=
            sighting.impressions * bias[std::min<std::size_t>(sighting.position, bias.size() - 1)] / bias[0];
      }
      const double rate = std::min<double>(clicks / looks, kHighestLabel);
      documents.push_back(rows.front());
      documents.back().label =
          static_cast<float>(kind == Gain::kLinear ? rate : std::log1p(rate) / std::numbers::ln2);
    }
    query.end = static_cast<int>(documents.size());
    if (!shown.empty()) queries.push_back(std::move(query));
  }
  log.documents = std::move(documents);
  log.queries = std::move(queries);
}

}  // namespace

std::optional<PositionBias> label_by_clicks(std::span<Dataset* const> parts, const RankOptions& options,
                                            Observer& observer) {
  std::vector<Dataset*> logs;
  std::ranges::copy_if(parts, std::back_inserter(logs),
                       [](const Dataset* part) { return part->exposures != nullptr; });
  if (logs.empty()) {
    refuse_if(!options.position_bias.empty(), "rank.position_bias", "the data has no positions");
    return std::nullopt;
  }
  refuse_if(parse_metric(options.fitness).value_or(Metric()).measure != Measure::kNdcg, "rank.fitness",
            "click rates are no grades; use ndcg@K");
  for (const Dataset* const log : logs) {
    if (std::ranges::max(*log->exposures, {}, &Exposure::clicks).clicks == 0)
      throw InputError(log->path, "the log has no click");
  }
  const PositionBias bias = find_bias(logs, options);
  for (Dataset* const log : logs) relabel(*log, bias.by_position, options.gain.value());
  if (bias.source != "given") {
    observer.note(fmt::format(
        "by the {}, the position bias is {}",
        bias.source == "moves" ? "documents that were shown at several positions"
                               : "grades into which the click rates fall",
        fmt::join(std::span(bias.by_position).first(std::min(bias.by_position.size(), kNotedPositions)),
                  ", ")));
  }
  return bias;
}

}  // namespace Atoll::rank
