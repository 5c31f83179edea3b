#include "rank/io/synthetic.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cluster/threads.hpp"
#include "kernels/common/random.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

constexpr int kTraits = 24;
constexpr double kTraitShare = 0.7;  // of a feature's range; the rest is noise
constexpr int kMinDocuments = 2;
constexpr double kNoise = 0.5;  // against a signal of 1
constexpr std::array kLabelThresholds{-0.4, 0.5, 1.3, 2.0};
constexpr int kQueriesPerThread = 16;

enum Stream { kHiddenModel, kSizes, kDocuments };

double bell(Random& random) { return 2 * (double{random.unit()} + random.unit() + random.unit()) - 3; }

// A document has a few hidden traits. They decide its label, and each feature is a noisy view of one.
class Generator {
 public:
  Generator(const Shape& shape, std::uint64_t seed, int decimals)
      : seed_(seed),
        width_(shape.features + 1),
        levels_(std::pow(10, decimals)),
        weights_(std::min(shape.features, kTraits)) {
    // A few traits matter much and most little.
    Random hidden({0, kHiddenModel}, 0, Purpose::kData);
    double squares = 0;
    for (double& weight : weights_) {
      const double drawn = bell(hidden);
      weight = drawn * std::abs(drawn);
      squares += weight * weight;
    }
    for (double& weight : weights_) weight *= std::sqrt(12 / squares);
    deal_rows(shape);
  }

  const std::vector<Query>& queries() const { return queries_; }
  std::size_t width() const { return width_; }
  double levels() const { return levels_; }

  // Returns the labels, and fills `rows`.
  std::vector<float> make(int query, std::vector<float>& rows) const {
    Random random({seed_, kDocuments}, query, Purpose::kData);
    std::vector<float> labels(queries_[query].size());
    rows.assign(labels.size() * width(), 0);
    std::vector<double> traits(weights_.size());
    for (std::size_t document = 0; document < labels.size(); ++document) {
      double merit = kNoise * bell(random);
      for (std::size_t index = 0; index < traits.size(); ++index) {
        const double trait = traits[index] = random.unit();
        // Every third trait is best in the middle of its range, which only a curve can say.
        merit += weights_[index] * (index % 3 == 2 ? 0.5 - std::abs(2 * trait - 1) : trait - 0.5);
      }
      for (std::size_t id = 1; id < width_; ++id) {
        const double value =
            kTraitShare * traits[(id - 1) % traits.size()] + (1 - kTraitShare) * random.unit();
        rows[document * width_ + id] = static_cast<float>(std::floor(value * levels_) / levels_);
      }
      labels[document] =
          static_cast<float>(std::ranges::lower_bound(kLabelThresholds, merit) - kLabelThresholds.begin());
    }
    if (std::ranges::count(labels, labels[0]) == std::ssize(labels)) labels[0] = labels[0] == 0 ? 1 : 0;
    return labels;
  }

 private:
  // Sizes follow a gamma distribution of shape two, as those of real queries roughly do.
  void deal_rows(const Shape& shape) {
    Random random({seed_, kSizes}, 0, Purpose::kData);
    std::vector<double> ends(shape.queries);
    double total = 0;
    for (double& end : ends)
      end = total -= std::log((1 - random.precise_unit()) * (1 - random.precise_unit()));
    const int spare = shape.rows - kMinDocuments * shape.queries;
    for (int query = 0; query < shape.queries; ++query) {
      queries_.push_back(
          {std::to_string(query + 1), query == 0 ? 0 : queries_.back().end,
           kMinDocuments * (query + 1) + static_cast<int>(std::lround(ends[query] / total * spare))});
    }
  }

  std::uint64_t seed_;
  std::size_t width_;
  double levels_;  // of a feature
  std::vector<double> weights_;
  std::vector<Query> queries_;
};

std::string as_text(const Generator& generator, int query, const Notation& notation) {
  std::vector<float> rows;
  const std::vector<float> labels = generator.make(query, rows);
  fmt::memory_buffer text;
  for (std::size_t document = 0; document < labels.size(); ++document) {
    fmt::format_to(fmt::appender(text), "{} {}{}", labels[document], notation.dense ? "" : "qid:", query + 1);
    for (std::size_t id = 1; id < generator.width(); ++id) {
      const long level = std::lround(rows[document * generator.width() + id] * generator.levels());
      text.push_back(' ');
      if (!notation.dense) fmt::format_to(fmt::appender(text), FMT_COMPILE("{}:"), id);
      fmt::format_to(fmt::appender(text), FMT_COMPILE("0.{:0{}}"), level, notation.decimals);
    }
    text.push_back('\n');
  }
  return fmt::to_string(text);
}

}  // namespace

Shape complete_shape(Shape given, const Shape& like) {
  const auto scaled = [](std::int64_t count, int from, int to) {
    constexpr std::int64_t kMaxCount = 1 << 30;
    return static_cast<int>(std::clamp<std::int64_t>(count * to / from, 1, kMaxCount));
  };
  if (given.features == 0) given.features = like.features;
  if (given.rows == 0)
    given.rows = given.queries == 0 ? like.rows : scaled(given.queries, like.queries, like.rows);
  if (given.queries == 0) given.queries = scaled(given.rows, like.rows, like.queries);
  if (given.rows < 2 * given.queries) {
    throw InputError(
        fmt::format("{} rows cannot give each of {} queries two; raise --rows", given.rows, given.queries));
  }
  return given;
}

Dataset synthesise(const Shape& shape, std::uint64_t seed, int threads) {
  const Generator generator(shape, seed, Notation{}.decimals);
  const auto storage = std::make_shared<std::vector<std::vector<float>>>(shape.queries);
  Dataset data;
  data.path = "synthetic";
  data.width = shape.features + 1;
  data.rows = shape.rows;
  data.documents.resize(shape.rows);
  data.queries = generator.queries();
  data.storage = storage;
  parallel_for(threads, shape.queries, [&](std::int64_t query, int) {
    std::vector<float>& rows = (*storage)[query];
    const std::vector<float> labels = generator.make(static_cast<int>(query), rows);
    for (std::size_t document = 0; document < labels.size(); ++document) {
      const int row = data.queries[query].begin + static_cast<int>(document);
      data.documents[row] = {&rows[document * data.width], labels[document], row};
    }
  });
  return data;
}

void write_synthetic(const Shape& shape, std::uint64_t seed, const Notation& notation, int threads,
                     const std::function<void(std::string_view)>& write) {
  const Generator generator(shape, seed, notation.decimals);
  for (int first = 0; first < shape.queries; first += threads * kQueriesPerThread) {
    std::vector<std::string> texts(std::min(threads * kQueriesPerThread, shape.queries - first));
    parallel_for(threads, std::ssize(texts), [&](std::int64_t index, int) {
      texts[index] = as_text(generator, first + static_cast<int>(index), notation);
    });
    for (const std::string& text : texts) write(text);
  }
}

}  // namespace Atoll::rank
