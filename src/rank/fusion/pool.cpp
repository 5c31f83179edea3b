#include "rank/fusion/pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory_resource>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// A table's queries by name, once they have been checked.
class QueryIndex {
 public:
  QueryIndex(const TrecTable& table, double max_value) {
    for (const TrecQuery& query : table.queries) {
      if (!queries_.try_emplace(query.name, &query).second)
        throw InputError(table.path,
                         fmt::format("the query {} comes twice; merge its lists", quote(query.name)));
      std::pmr::monotonic_buffer_resource memory;
      std::pmr::unordered_set<std::string_view> seen(query.documents.size(), &memory);

      for (const auto& [name, value] : query.documents) {
        const bool is_repeated = !seen.insert(name).second;
        if (!is_repeated && std::isfinite(value) && value <= max_value) continue;
        const std::string fault =
            is_repeated ? "comes twice; keep one" : fmt::format("cannot have the value {}", value);
        throw InputError(table.path, fmt::format("in query {}, the document {} {}", quote(query.name),
                                                 quote(name), fault));
      }
    }
  }

  bool contains(const std::string& query) const { return queries_.contains(query); }

  std::span<const TrecDocument> documents_of(const std::string& query) const {
    if (!contains(query)) return {};
    return queries_.at(query)->documents;
  }

 private:
  std::unordered_map<std::string_view, const TrecQuery*> queries_;
};

// A query's documents, and each one's place among them.
using Places = std::pmr::unordered_map<std::string_view, int>;

class PoolBuilder {
 public:
  PoolBuilder(std::span<const TrecTable> runs, const TrecTable& qrels) : qrels_(qrels, kHighestLabel) {
    for (const TrecTable& run : runs) runs_.emplace_back(run, std::numeric_limits<double>::max());
    pool_.path = runs.front().path;
    pool_.width = 2 * static_cast<int>(runs.size()) + 1;
    pool_.feature_names = run_names(runs);
    pool_.feature_names.insert(pool_.feature_names.begin(), "");
    pool_.gain = Gain::kLinear;
    pool_.is_pool = true;
    pool_.storage = storage_;
  }

  bool is_judged(const std::string& query) const { return qrels_.contains(query); }

  void add_query(const std::string& name) {
    std::pmr::monotonic_buffer_resource memory;
    Places places(&memory);
    std::vector<std::pair<std::string_view, int*>> by_docno;
    for (const QueryIndex& run : runs_) {
      for (const TrecDocument& document : run.documents_of(name)) {
        if (const auto [place, is_new] = places.try_emplace(document.name); is_new)
          by_docno.emplace_back(document.name, &place->second);
      }
    }
    if (places.empty()) return;
    std::ranges::sort(by_docno, std::greater(), [](const auto& each) { return each.first; });

    const auto size = static_cast<int>(places.size());
    Query& query = pool_.queries.emplace_back(Query{name, pool_.size(), pool_.size() + size});
    float* const features = storage_->emplace_back(std::size_t(size) * pool_.width).data();
    for (const auto& [document, place] : by_docno) {
      *place = pool_.size() - query.begin;
      pool_.document_names->emplace_back(document);
      pool_.documents.push_back({features + std::size_t(*place) * pool_.width, 0, pool_.rows++});
    }
    for (int run = 0; run < std::ssize(runs_); ++run)
      add_run(runs_[run].documents_of(name), run + 1, places, features);
    add_labels(places, query);
  }

  Dataset take() { return std::move(pool_); }

 private:
  void add_run(std::span<const TrecDocument> documents, int feature, const Places& places,
               float* features) const {
    std::vector<const TrecDocument*> ranking;
    for (const TrecDocument& document : documents) ranking.push_back(&document);
    std::ranges::sort(ranking, std::greater(),
                      [](const TrecDocument* document) { return std::tie(document->value, document->name); });
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
      // Halved, so that no difference overflows.
      const double lowest = ranking.back()->value / 2;
      const double range = ranking.front()->value / 2 - lowest;
      float* const row = features + std::size_t(places.at(ranking[rank]->name)) * pool_.width;
      row[feature] = range > 0 ? static_cast<float>((ranking[rank]->value / 2 - lowest) / range) : 1;
      row[rank_feature(feature, runs_in(pool_))] = static_cast<float>(rank + 1);
    }
  }

  // Negative labels, as for spam, count as 0.
  void add_labels(const Places& places, Query& query) {
    for (const auto& [document, label] : qrels_.documents_of(query.name)) {
      if (label <= 0) continue;
      if (const auto found = places.find(document); found != places.end()) {
        pool_.documents[query.begin + found->second].label = static_cast<float>(label);
      } else {
        query.unretrieved.push_back(static_cast<float>(label));
      }
    }
  }

  QueryIndex qrels_;
  std::vector<QueryIndex> runs_;
  std::shared_ptr<std::vector<std::vector<float>>> storage_ =
      std::make_shared<std::vector<std::vector<float>>>();
  Dataset pool_;
};

bool separates_words(char letter) { return std::string_view("/._- ").find(letter) != std::string_view::npos; }

// Removes the words with which all of the texts begin, but none of them entirely.
void remove_common_words(std::vector<std::string>& texts) {
  const std::string first = texts.front();
  std::size_t common = 0;
  for (std::size_t at = 0; at < first.size(); ++at) {
    const auto differs = [&](const std::string& text) {
      return at + 1 >= text.size() || text[at] != first[at];
    };
    if (std::ranges::any_of(texts, differs)) break;
    if (separates_words(first[at])) common = at + 1;
  }
  for (std::string& text : texts) text.erase(0, common);
}

}  // namespace

Dataset pool_runs(std::span<const TrecTable> runs, const TrecTable* qrels) {
  const TrecTable no_qrels;
  PoolBuilder builder(runs, qrels != nullptr ? *qrels : no_qrels);
  std::set<std::string_view> added;
  for (const TrecTable& run : runs) {
    const auto is_wanted = [&](const TrecQuery& query) {
      return qrels == nullptr || builder.is_judged(query.name);
    };
    if (std::ranges::all_of(run.queries, [&](const TrecQuery& query) {
          return query.documents.empty() || !is_wanted(query);
        })) {
      throw InputError(run.path,
                       qrels == nullptr
                           ? "this run is empty"
                           : fmt::format("no query of this run is in {}; give the qrels of the same topics",
                                         qrels->path.string()));
    }
    for (const TrecQuery& query : run.queries) {
      if (is_wanted(query) && added.insert(query.name).second) builder.add_query(query.name);
    }
  }
  return builder.take();
}

bool has_every_query(const Dataset& pool, std::span<const TrecTable> runs) {
  std::set<std::string_view> pooled;
  for (const Query& query : pool.queries) pooled.insert(query.name);
  return std::ranges::all_of(runs, [&](const TrecTable& run) {
    return std::ranges::all_of(run.queries,
                               [&](const TrecQuery& query) { return pooled.contains(query.name); });
  });
}

std::vector<std::string> run_names(std::span<const TrecTable> runs) {
  std::vector<std::string> names;
  for (const TrecTable& run : runs) names.push_back(run.path.string());
  const auto reverse_each = [&] {
    for (std::string& name : names) std::ranges::reverse(name);
  };
  remove_common_words(names);
  reverse_each();
  remove_common_words(names);
  reverse_each();
  for (std::size_t run = 0; run < names.size(); ++run) {
    if (!runs[run].name.empty()) names[run] = runs[run].name;
    if (names[run].empty() || std::count(names.begin(), names.begin() + run, names[run]) > 0)
      names[run] = fmt::format("run {}", run + 1);
  }
  return names;
}

}  // namespace Atoll::rank
