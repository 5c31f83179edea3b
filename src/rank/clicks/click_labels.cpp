#include "rank/clicks/click_labels.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <set>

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

// A log in which a position has had more documents than this, on average, may have failed to tell them apart.
constexpr std::size_t kMaxDocumentsPerPosition = 10;

// A query's rows that were shown, by document. That is known by its id, or else by the features in use. Its
// first row, which stands for it, is the one that was shown most.
std::vector<std::vector<Document>> rows_by_document(const Dataset& log, const Query& query,
                                                    std::span<const int> features) {
  using Shown = std::pair<std::uint64_t, Document>;  // with the hash of its features
  std::map<std::pair<std::string_view, std::uint64_t>, std::vector<Shown>> found;
  for (const Document& row : documents_of(log, query)) {
    if (exposure_of(log, row).impressions == 0) continue;
    Hash hash;
    for (const int id : features) hash.add(std::bit_cast<std::uint64_t>(feature_value(log, row, id) + 0.0));
    const std::string_view name =
        row.row < std::ssize(*log.document_names) ? (*log.document_names)[row.row] : std::string_view();
    found[{name, log.names_are_ids && !name.empty() ? 0 : hash.value()}].emplace_back(hash.value(), row);
  }
  std::vector<std::vector<Document>> documents;
  documents.reserve(found.size());
  for (auto& [document, rows] : found) {
    std::ranges::sort(rows, {}, [&](const Shown& row) {
      return std::pair(-exposure_of(log, row.second).impressions, row.first);
    });
    std::ranges::transform(rows, std::back_inserter(documents.emplace_back()), &Shown::second);
  }
  return documents;
}

// Otherwise each impression would be a document of its own, and nothing could be learnt.
void check_documents_recur(const Dataset& log, std::span<const int> features, const DataChecks& checks) {
  std::size_t documents = 0;
  std::size_t shown_once = 0;
  std::size_t positions = 0;
  for (const Query& query : log.queries) {
    std::set<int> of_query;
    for (const std::vector<Document>& rows : rows_by_document(log, query, features)) {
      ++documents;
      shown_once += std::size_t{rows.size() == 1 && exposure_of(log, rows.front()).impressions <= 1};
      for (const Document& row : rows) of_query.insert(position_of(exposure_of(log, row)));
    }
    positions += of_query.size();
  }
  if (documents <= kMaxDocumentsPerPosition * positions || 2 * shown_once < documents) return;
  checks.refuse(
      "log-rows", log.path,
      fmt::format("most of the log's {} documents were shown only once, as if a column such as a time or "
                  "a row's id told one document's rows apart; leave that out, or add a column docid",
                  documents));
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

PositionBias estimate_bias(const Dataset& log, std::span<const int> features) {
  const int positions = count_positions(log);
  if (positions == 1) return {"moves", {1}};
  std::vector<std::vector<Sighting>> documents;
  std::vector<Sighting> sightings;
  for (const Query& query : log.queries) {
    for (const std::vector<Document>& rows : rows_by_document(log, query, features))
      std::ranges::copy(documents.emplace_back(sightings_of(log, rows)), std::back_inserter(sightings));
  }
  if (auto bias = bias_from_moves(documents, positions)) return {"moves", std::move(*bias)};
  if (auto bias = bias_from_grades(sightings, positions)) return {"grades", std::move(*bias)};
  throw OptionError(
      "rank.position_bias",
      "the log cannot tell it, since too few documents were shown at several positions, and the first "
      "results may simply be the best; give a number for each position, or log some traffic with results "
      "swapped");
}

PositionBias find_bias(std::span<Dataset* const> logs, std::span<const int> features,
                       const RankOptions& options) {
  if (options.position_bias.empty()) {
    PositionBias bias = estimate_bias(*logs.front(), features);
    // So that hosts whose last bits differ make the same labels.
    for (double& value : bias.by_position) value = parse_real(fmt::format("{:.3g}", value)).value_or(1);
    return bias;
  }
  for (const Dataset* const log : logs) {
    refuse_if(count_positions(*log) > std::ssize(options.position_bias), "rank.position_bias",
              fmt::format("{} has {} positions, counting from 0 if any row does; give a bias for each",
                          log->path.string(), count_positions(*log)));
  }
  return {"given", options.position_bias};
}

void relabel(Dataset& log, std::span<const int> features, std::span<const double> bias, Gain kind) {
  std::vector<Document> documents;
  std::vector<Query> queries;
  for (Query query : log.queries) {
    const std::vector<std::vector<Document>> shown = rows_by_document(log, query, features);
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

std::optional<PositionBias> label_by_clicks(std::span<Dataset* const> parts, std::span<const int> features,
                                            const RankOptions& options, const DataChecks& checks,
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
    if (checks.enabled) check_documents_recur(*log, features, checks);
  }
  const PositionBias bias = find_bias(logs, features, options);
  for (Dataset* const log : logs) relabel(*log, features, bias.by_position, options.gain.value());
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
