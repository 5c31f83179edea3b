#include "rank/fusion/run_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "rank/data_checks.hpp"
#include "rank/documents.hpp"
#include "rank/fusion/pool.hpp"

namespace Atoll::rank {
namespace {

// With fewer queries, a sound run may return nothing that is judged.
constexpr int kMinQueriesToHit = 5;
// A run is upside down if its relevant documents lie below the middle by so many standard errors, and on
// average by this share of the list.
constexpr double kMinStandardErrors = 5;
constexpr double kMinShareBelowMiddle = 0.1;

bool has_equal_scores(const TrecTable& run) {
  int lists = 0;
  int level = 0;
  for (const TrecQuery& query : run.queries) {
    if (query.documents.size() < 2) continue;
    ++lists;
    level += std::ranges::adjacent_find(query.documents, std::not_equal_to(), &TrecDocument::value) ==
                     query.documents.end()
                 ? 1
                 : 0;
  }
  return lists > 0 && level == lists;
}

bool returns_judged_document(const TrecTable& run, const TrecTable& qrels) {
  std::unordered_set<std::string_view> judged;
  for (const TrecQuery& query : qrels.queries) {
    for (const TrecDocument& document : query.documents) judged.insert(document.name);
  }
  return std::ranges::any_of(run.queries, [&](const TrecQuery& query) {
    return std::ranges::any_of(query.documents,
                               [&](const TrecDocument& document) { return judged.contains(document.name); });
  });
}

// What the pool shows of one run.
struct RunFigures {
  int queries = 0;
  double relevant = 0;
  double below_middle = 0;  // the sum over the relevant documents, each as a share of its list

  RunFigures(const Dataset& pool, int run) {
    const int feature = rank_feature(run, runs_in(pool));
    for (const Query& query : pool.queries) {
      const std::span<const Document> documents = documents_of(pool, query);
      const double size = std::ranges::max(documents, {}, [&](const Document& document) {
                            return document.features[feature];
                          }).features[feature];
      queries += size > 0 ? 1 : 0;
      for (const Document& document : documents) {
        if (document.label == 0 || document.features[feature] == 0) continue;
        ++relevant;
        below_middle += (document.features[feature] - (size + 1) / 2) / size;
      }
    }
  }

  // A place at random has the variance 1 / 12.
  bool is_upside_down() const {
    return below_middle >
           std::max(kMinStandardErrors * std::sqrt(relevant / 12), kMinShareBelowMiddle * relevant);
  }
};

void check_names(std::span<const TrecTable> runs, const TrecTable& qrels, const DataChecks& checks) {
  std::set<std::string_view> names;
  for (const TrecQuery& query : qrels.queries) names.insert(query.name);
  for (const TrecTable& run : runs) {
    for (const TrecQuery& query : run.queries) names.insert(query.name);
  }
  check_query_names(std::vector(names.begin(), names.end()), qrels.path, checks);
}

}  // namespace

Dataset checked_pool(std::span<const TrecTable> runs, const TrecTable& qrels, const DataChecks& checks) {
  check_names(runs, qrels, checks);
  Dataset pool = pool_runs(runs, &qrels);
  for (int place = 0; place < std::ssize(runs) && checks.enabled; ++place) {
    const TrecTable& run = runs[place];
    const RunFigures figures(pool, place + 1);
    if (has_equal_scores(run))
      checks.refuse("equal-scores", run.path,
                    "each query's scores are all equal, so the documents' names would decide their order; "
                    "give scores that fall with the rank");
    if (figures.relevant == 0 && figures.queries >= kMinQueriesToHit && !returns_judged_document(run, qrels))
      checks.refuse("unjudged", run.path,
                    fmt::format("none of its documents is in {}; check that both use the same document ids",
                                qrels.path.string()));
    if (2 * figures.queries < std::ssize(pool.queries))
      checks.refuse(
          "few-queries", run.path,
          fmt::format("it has only {} of the {} judged queries that the runs have; check that it is whole",
                      figures.queries, pool.queries.size()));
    if (figures.is_upside_down())
      checks.refuse("distances", run.path,
                    "its relevant documents have the lowest scores, as with distances; negate them");
  }
  return pool;
}

}  // namespace Atoll::rank
