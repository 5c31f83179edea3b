#include "rank/feature_blocks.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace Atoll::rank {
namespace {

// Sparse storage is used where the input lists under one value in kMinSparsity, well past the point at which
// it is the faster. Small matrices stay dense, since their cost does not matter.
constexpr std::size_t kMinSparsity = 32;
constexpr std::size_t kMinSparseCells = std::size_t{1} << 24;

// An index and a value, once in the data set and up to twice in ScoringData::sparse_rows().
constexpr std::size_t kBytesPerSparseEntry = 3 * (sizeof(int) + sizeof(float));

bool is_mostly_zeros(const FeatureCounts& counts) {
  return counts.entries * kMinSparsity < counts.rows * counts.width;
}

// -0 is stored too, so that the fingerprint is that of dense storage.
void add_unless_zero(SparseMatrix& matrix, int id, float value) {
  if (std::bit_cast<std::uint32_t>(value) != 0) matrix.add(id, value);
}

}  // namespace

bool FeatureCounts::is_sparse() const { return rows * width >= kMinSparseCells && is_mostly_zeros(*this); }

std::size_t FeatureCounts::bytes() const {
  return is_sparse() ? entries * kBytesPerSparseEntry : rows * width * sizeof(float);
}

// A block cannot know how the entire input will be stored, so it goes by its own rows.
FeatureBlock::FeatureBlock(std::span<const FeatureValue> entries, std::span<const std::size_t> row_ends,
                           int width)
    : counts_{row_ends.size(), width, entries.size()} {
  if (!is_mostly_zeros(counts_)) dense_.resize(counts_.rows * width);
  std::vector<FeatureValue> sorted;
  for (std::size_t row = 0; row < counts_.rows; ++row) {
    const std::size_t begin = row == 0 ? 0 : row_ends[row - 1];
    const std::span<const FeatureValue> listed = entries.subspan(begin, row_ends[row] - begin);
    for (const FeatureValue& entry : listed) {
      const double offset = offset_of(entry.value);
      if (offset != 0 && entry.id < width) offsets_.push_back({static_cast<int>(row), entry.id, offset});
    }
    if (!dense_.empty()) {
      float* const values = &dense_[row * width];
      for (const FeatureValue& entry : listed) {
        if (entry.id < width) values[entry.id] = static_cast<float>(entry.value);
      }
      continue;
    }
    sorted.assign(listed.begin(), listed.end());
    std::ranges::sort(sorted, {}, &FeatureValue::id);
    for (const FeatureValue& entry : sorted) {
      if (entry.id < width) add_unless_zero(sparse_, entry.id, static_cast<float>(entry.value));
    }
    sparse_.end_row();
  }
}

std::vector<float> FeatureBlock::take_dense(int width) {
  FeatureBlock block = std::exchange(*this, {});
  const int own_width = block.counts_.width;
  if (!block.dense_.empty() && own_width == width) return std::move(block.dense_);
  std::vector<float> values(block.counts_.rows * width);
  for (std::size_t row = 0; row < block.counts_.rows; ++row) {
    if (block.dense_.empty()) {
      const SparseRow stored = block.sparse_[row];
      for (int i = 0; i < stored.size(); ++i) values[row * width + stored.indices[i]] = stored.values[i];
    } else {
      std::copy_n(&block.dense_[row * own_width], own_width, &values[row * width]);
    }
  }
  return values;
}

void FeatureBlock::move_into(SparseMatrix& matrix) {
  const FeatureBlock block = std::exchange(*this, {});
  const int width = block.counts_.width;
  for (std::size_t row = 0; row < block.counts_.rows; ++row) {
    if (block.dense_.empty()) {
      const SparseRow stored = block.sparse_[row];
      for (int i = 0; i < stored.size(); ++i) matrix.add(stored.indices[i], stored.values[i]);
    } else {
      for (int id = 0; id < width; ++id) add_unless_zero(matrix, id, block.dense_[row * width + id]);
    }
    matrix.end_row();
  }
}

void store_offsets(std::span<const Offset> offsets, Dataset& data) {
  if (offsets.empty()) return;
  const auto by_id =
      std::make_shared<std::vector<std::vector<double>>>(std::ranges::max(offsets, {}, &Offset::id).id + 1);
  for (const auto& [row, id, value] : offsets) {
    (*by_id)[id].resize(data.rows);
    (*by_id)[id][row] = value;
  }
  data.offsets = by_id;
}

void store_features(std::vector<FeatureBlock> blocks, Dataset& data) {
  std::vector<Offset> offsets;
  int first_row = 0;
  for (const FeatureBlock& block : blocks) {
    for (const auto& [row, id, value] : block.offsets()) offsets.push_back({first_row + row, id, value});
    first_row += static_cast<int>(block.counts().rows);
  }
  store_offsets(offsets, data);

  FeatureCounts total{.rows = data.documents.size(), .width = data.width};
  for (const FeatureBlock& block : blocks) total.entries += block.counts().entries;
  if (total.is_sparse()) {
    auto matrix = std::make_shared<SparseMatrix>();
    for (FeatureBlock& block : blocks) block.move_into(*matrix);
    data.sparse_features = std::move(matrix);
    return;
  }
  auto storage = std::make_shared<std::vector<std::vector<float>>>();
  auto document = data.documents.begin();
  for (FeatureBlock& block : blocks) {
    const std::vector<float>& values = storage->emplace_back(block.take_dense(data.width));
    for (std::size_t at = 0; at < values.size(); at += data.width) (document++)->features = &values[at];
  }
  data.storage = std::move(storage);
}

std::size_t feature_bytes(const Dataset& data) {
  if (!data.is_sparse()) return data.documents.size() * data.width * sizeof(float);
  std::size_t entries = 0;
  for (const Document& document : data.documents) entries += sparse_features_of(data, document).size();
  return entries * kBytesPerSparseEntry;
}

}  // namespace Atoll::rank
