// Threads take turns at reading a chunk, and parse theirs while the others read. Each chunk becomes a dense
// block of its own, so the data is never held twice and nothing needs to know its size beforehand.
#include "rank/io/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "cluster/threads.hpp"
#include "rank/io/chunks.hpp"
#include "rank/io/groups.hpp"
#include "rank/io/sparse_rows.hpp"
#include "rank/io/table_rows.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kMaxRows = 2'000'000'000;
constexpr std::size_t kBytesBesideARow = 2 * sizeof(Document) + sizeof(float);

// Lines are counted from the chunk's start, and 0 is none.
struct Block {
  int width = 1;
  std::vector<float> values;
  std::vector<float> labels;
  std::vector<Query> runs;  // of rows that name one query
  std::vector<std::string> names;
  bool uses_id_zero = false;

  std::int64_t lines = 0;
  std::int64_t first_without_query = 0;
  std::int64_t first_ragged = 0;
  std::string error;  // in the last of its lines

  int rows() const { return static_cast<int>(labels.size()); }

  void widen(int wanted) {
    if (width == wanted) return;
    std::vector<float> wider(labels.size() * wanted);
    for (std::size_t row = 0; row < labels.size(); ++row) {
      std::copy_n(&values[row * width], width, &wider[row * wanted]);
    }
    values = std::move(wider);
    width = wanted;
  }
};

class Reader {
 public:
  Reader(const std::filesystem::path& path, const ReadOptions& options)
      : path_(path),
        options_(options),
        chunks_(path, options.chunk_bytes),
        group_file_(find_group_file(path)) {
    if (looks_sparse(chunks_.opening())) return;
    table_ = find_layout(path, chunks_.opening(), group_file_.has_value(), options);
    chunks_.skip(table_->title_bytes);
  }

  Dataset read() {
    if (options_.is_training() && !options_.columns.empty() && !has_header()) {
      throw InputError(path_,
                       "columns are named in the config, but this file has no header; add one, or remove "
                       "rank.label_column, rank.query_column and rank.ignore_columns");
    }
    in_parallel(options_.threads, [&](int thread) { work(thread); });
    if (const auto line =
            first_line([](const Block& block) { return block.error.empty() ? 0 : block.lines; })) {
      const auto failed =
          std::ranges::find_if(blocks_, [](const Block& block) { return !block.error.empty(); });
      throw InputError(path_, *line, failed->error);
    }
    if (rows_ == 0) throw InputError(path_, "there is no document in it; give one row for each");
    warn_of_oddities();
    return assemble();
  }

 private:
  // A thread's sparse rows, before it knows how wide they are.
  struct Draft {
    std::vector<Entry> entries;
    std::vector<std::size_t> ends;
  };

  void work(int thread) {
    std::unique_ptr<RowParser> parser = std::make_unique<SparseParser>();
    if (table_) parser = std::make_unique<TableParser>(*table_, options_);
    std::string chunk;
    Draft draft;
    while (Block* const block = take(chunk, thread)) {
      try {
        parse(chunk, *parser, draft, *block);
        densify(draft, *block);
      } catch (const BadLine& error) {
        block->error = error.what();
        const std::lock_guard lock(mutex_);
        stopped_ = true;
      }
    }
  }

  Block* take(std::string& chunk, int thread) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(stopped_, true) || !chunks_.next(chunk))
      return nullptr;  // stays stopped if that throws
    stopped_ = false;
    if (thread == 0) options_.progress(chunks_.progress());
    return &blocks_.emplace_back();
  }

  void parse(std::string_view chunk, RowParser& parser, Draft& draft, Block& block) const {
    draft.entries.clear();
    draft.ends.clear();
    Lines lines(chunk);
    Row row;
    while (const std::optional<std::string_view> line = lines.next()) {
      block.lines = lines.number();
      if (!parser.parse(*line, row, draft.entries)) continue;
      if (block.runs.empty() || block.runs.back().name != row.query) {
        block.runs.push_back({std::string(row.query), block.rows()});
      }
      if (row.query.empty() && block.first_without_query == 0) block.first_without_query = block.lines;
      if (row.ragged && block.first_ragged == 0) block.first_ragged = block.lines;
      if (options_.keep_document_names) block.names.emplace_back(row.name);
      block.labels.push_back(row.label);
      block.runs.back().end = block.rows();
      draft.ends.push_back(draft.entries.size());
    }
  }

  void densify(const Draft& draft, Block& block) {
    int lowest = 1;
    int highest = 0;
    for (const Entry& entry : draft.entries) {
      lowest = std::min(lowest, entry.id);
      highest = std::max(highest, entry.id);
    }
    block.uses_id_zero = lowest == 0;
    block.width = claim_memory(block.labels.size(), highest);
    block.values.resize(block.labels.size() * block.width);
    float* row = block.values.data();
    std::size_t at = 0;
    for (const std::size_t end : draft.ends) {
      for (; at < end; ++at) {
        if (draft.entries[at].id < block.width) row[draft.entries[at].id] = draft.entries[at].value;
      }
      row += block.width;
    }
  }

  // Returns the width so far.
  int claim_memory(std::size_t rows, int highest_id) {
    const std::lock_guard lock(mutex_);
    rows_ += rows;
    highest_id_ = std::max(highest_id_, highest_id);
    if (rows_ > kMaxRows)
      throw BadLine(fmt::format("this is past the limit of {} rows; use fewer", kMaxRows));
    const std::size_t bytes = rows_ * (width() * sizeof(float) + kBytesBesideARow);
    if (bytes <= options_.memory) return width();
    throw BadLine(
        fmt::format("by here there are {} rows of {} features, which need {} MiB on a rank that has {} "
                    "MiB; use fewer rows, lower feature indices, or fewer ranks a node",
                    rows_, width() - 1, bytes >> 20, options_.memory >> 20));
  }

  bool has_header() const { return table_ && !table_->header.empty(); }
  int width() const { return options_.is_training() ? highest_id_ + 1 : options_.width; }

  // The first of the lines that blocks have noted, as a line of the file.
  template <class Noted>
  std::optional<std::int64_t> first_line(const Noted& noted) const {
    std::int64_t before = table_ ? table_->title_lines : 0;
    for (const Block& block : blocks_) {
      if (const std::int64_t line = std::invoke(noted, block)) return before + line;
      before += block.lines;
    }
    return std::nullopt;
  }

  void warn_of_oddities() const {
    const auto warn = [&](const std::string& message) { options_.warn(path_.string() + message); };
    if (const auto line = first_line(&Block::first_ragged)) {
      warn(fmt::format(":{}: rows differ in length from here on; missing cells count as 0", *line));
    }
    if (has_header() && !options_.feature_names.empty()) {
      for (std::size_t id = 1; id < table_->feature_names.size(); ++id) {
        if (!table_->feature_names[id].empty()) continue;
        warn(fmt::format(": there is no column {}; it counts as 0", quote(options_.feature_names[id])));
      }
    } else if (options_.width > 1 && highest_id_ + 1 != options_.width) {
      warn(fmt::format(": its features end at {} and those of the training data at {}; {}", highest_id_,
                       options_.width - 1,
                       highest_id_ < width() ? "the missing count as 0" : "the rest are ignored"));
    }
  }

  Dataset assemble() {
    Dataset data;
    data.path = path_;
    data.width = width();
    data.rows = static_cast<int>(rows_);
    data.documents.reserve(rows_);
    if (table_) {
      data.feature_names = table_->feature_names;
      data.label_name = table_->label_name;
    }
    const auto storage = std::make_shared<std::vector<std::vector<float>>>();
    std::vector<Query> runs;
    for (Block& block : blocks_) {
      block.widen(data.width);
      if (block.uses_id_zero) data.first_id = 0;
      for (Query& run : block.runs)
        runs.push_back({std::move(run.name), data.size() + run.begin, data.size() + run.end});
      for (std::size_t row = 0; row < block.labels.size(); ++row) {
        data.documents.push_back({&block.values[row * data.width], block.labels[row], data.size()});
      }
      std::ranges::move(block.names, std::back_inserter(data.document_names));
      storage->push_back(std::move(block.values));
    }
    data.storage = storage;
    group(data, runs);
    return data;
  }

  void group(Dataset& data, const std::vector<Query>& runs) const {
    const std::optional<std::int64_t> unnamed = first_line(&Block::first_without_query);
    if (!unnamed) return group_by_name(data, runs);
    if (std::ranges::any_of(runs, [](const Query& run) { return !run.name.empty(); })) {
      throw InputError(path_, *unnamed, "this row has no qid: though others do; give every row its query");
    }
    if (group_file_) {
      data.queries = read_groups(*group_file_, data.rows);
    } else if (options_.need_queries) {
      throw InputError(
          path_, *unnamed,
          fmt::format("the rows name no query; add qid: to each, or list the queries' sizes in {}.query",
                      path_.filename().string()));
    } else {
      data.queries = {{"1", 0, data.rows}};
    }
  }

  const std::filesystem::path& path_;
  const ReadOptions& options_;
  Chunks chunks_;
  std::optional<std::filesystem::path> group_file_;
  std::optional<TableLayout> table_;

  std::mutex mutex_;  // guards the chunks and all below
  std::deque<Block> blocks_;
  std::size_t rows_ = 0;
  int highest_id_ = 0;
  bool stopped_ = false;
};

}  // namespace

Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options) {
  return Reader(path, options).read();
}

}  // namespace Atoll::rank
