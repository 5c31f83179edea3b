#include "rank/training/best_feature.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>

#include "cluster/threads.hpp"
#include "kernels/rank/accumulators.hpp"
#include "rank/sparse_matrix.hpp"

namespace Atoll::rank {
namespace {

// Enough to keep all threads busy, and to choose a feature soundly if no more are seen.
constexpr std::int64_t kQueriesBetweenPolls = 1024;

// A document's feature value in the high half, as an integer of the same order, and its gain tag in the low.
using SortKey = std::uint64_t;
constexpr SortKey kValueBits = ~SortKey{0} << 32;

SortKey sort_key(float value, std::uint32_t tag) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);  // the addition turns -0 into 0
  const std::uint32_t ordered = (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  return SortKey{ordered} << 32 | tag;
}

// The metric, in fixed point, of ranking by a feature and by its negative.
using SignedSums = std::array<std::int64_t, 2>;

// Ranks one query by each of its features.
class QueryEvaluator {
 public:
  QueryEvaluator(const ScoringData& scoring, const QueryBlock& block)
      : data_(scoring.data()),
        spec_(scoring.spec()),
        documents_(std::span(data_.documents).subspan(block.begin, block.size)),
        chunk_(scoring.chunk(block, 0)),
        depth_(std::min<int>(spec_.depth, block.size)) {
    for (int document = 0; document < block.size; ++document) {
      tags_.push_back(gain_tag(scoring.quantised_gain(block, document)));
    }
  }

  // Adds to each feature's sums what it gains over a feature that is constant in this query.
  void add_to(std::vector<SignedSums>& by_feature) {
    for (const std::uint32_t tag : tags_) keys_.push_back(sort_key(0, tag));
    value_if_constant_ = metric_of_keys();
    data_.is_sparse() ? add_sparse(by_feature) : add_dense(by_feature);
  }

 private:
  void add_dense(std::vector<SignedSums>& by_feature) {
    for (int id = 0; id < data_.width; ++id) {
      const auto value_of = [id](const Document& document) { return document.features[id]; };
      if (std::ranges::adjacent_find(documents_, std::not_equal_to(), value_of) == documents_.end()) continue;
      for (std::size_t i = 0; i < keys_.size(); ++i) keys_[i] = sort_key(value_of(documents_[i]), tags_[i]);
      add_both_signs(by_feature[id]);
    }
  }

  // The documents that lack a feature tie at 0, so only the worst `depth_` of them can reach the top.
  void add_sparse(std::vector<SignedSums>& by_feature) {
    std::vector<int> worst_first(documents_.size());
    std::iota(worst_first.begin(), worst_first.end(), 0);
    std::ranges::sort(worst_first, std::greater(), [&](int document) { return tags_[document]; });

    struct StoredValue {
      int feature;
      int document;
      float value;
    };
    std::vector<StoredValue> stored;
    for (int document = 0; document < std::ssize(documents_); ++document) {
      const SparseRow row = sparse_features_of(data_, documents_[document]);
      for (int i = 0; i < row.size(); ++i) stored.push_back({row.indices[i], document, row.values[i]});
    }
    std::ranges::sort(stored, {}, &StoredValue::feature);

    std::vector<int> last_feature(documents_.size(), -1);  // that each document was seen to have
    for (auto next = stored.begin(); next != stored.end();) {
      const int id = next->feature;
      keys_.clear();
      for (; next != stored.end() && next->feature == id; ++next) {
        keys_.push_back(sort_key(next->value, tags_[next->document]));
        last_feature[next->document] = id;
      }
      const std::size_t enough = keys_.size() + depth_;
      for (const int document : worst_first) {
        if (keys_.size() == enough) break;
        if (last_feature[document] != id) keys_.push_back(sort_key(0, tags_[document]));
      }
      add_both_signs(by_feature[id]);
    }
  }

  void add_both_signs(SignedSums& sums) {
    sums[0] += metric_of_keys() - value_if_constant_;
    for (SortKey& key : keys_) key ^= kValueBits;
    sums[1] += metric_of_keys() - value_if_constant_;
  }

  std::int64_t metric_of_keys() {
    DiscountedSum<float, std::uint32_t> total;
    const std::span<const SortKey> top = top_keys();
    for (int rank = 0; rank < depth_; ++rank) {
      total.add(static_cast<std::uint32_t>(top[rank]), spec_.discounts[rank], chunk_, spec_);
    }
    return round_to_integer<std::uint32_t>(total.sum * chunk_.normaliser);
  }

  // At least the top `depth_`, in descending order.
  std::span<const SortKey> top_keys() {
    if (depth_ > kLargeTopK) {
      std::ranges::sort(keys_, std::greater());
      return keys_;
    }
    // Branch-free insertion: on short lists, mispredictions make std::partial_sort several times slower.
    const std::span<SortKey> top = std::span(top_).first(depth_);
    std::ranges::fill(top, 0);
    for (SortKey key : keys_) {
      if (key <= top.back()) continue;
      for (SortKey& kept : top) compare_exchange(kept, key);
    }
    return top;
  }

  const Dataset& data_;
  const MetricSpec& spec_;
  std::span<const Document> documents_;
  RowChunk chunk_;  // for the query's scale and normaliser
  int depth_;
  std::vector<std::uint32_t> tags_;
  std::vector<SortKey> keys_;
  std::array<SortKey, kLargeTopK> top_{};
  std::int64_t value_if_constant_ = 0;
};

}  // namespace

Term best_single_feature(const ScoringData& scoring, int threads, const std::function<bool()>& interrupted,
                         const Constraints& constraints) {
  const std::vector<QueryBlock>& blocks = scoring.query_blocks();
  std::vector by_thread(threads, std::vector<SignedSums>(scoring.data().width));
  for (std::int64_t first = 0; first < std::ssize(blocks); first += kQueriesBetweenPolls) {
    if (first > 0 && interrupted && interrupted()) break;
    const std::int64_t count = std::min(kQueriesBetweenPolls, std::ssize(blocks) - first);
    parallel_for(threads, count, [&](std::int64_t block, int thread) {
      QueryEvaluator(scoring, blocks[first + block]).add_to(by_thread[thread]);
    });
  }

  Term best;
  std::int64_t best_sum = std::numeric_limits<std::int64_t>::min();
  for (const int id : scoring.basis().used_features()) {
    for (const bool negated : {false, true}) {
      std::int64_t sum = 0;
      for (const std::vector<SignedSums>& by_feature : by_thread) sum += by_feature[id][negated ? 1 : 0];
      if (sum <= best_sum || !constraints.allows_feature(id, negated ? -1 : 1)) continue;
      best = {id, negated ? -1.0 : 1.0};
      best_sum = sum;
    }
  }
  return best;
}

}  // namespace Atoll::rank
