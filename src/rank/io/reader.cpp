// Threads take turns at reading a chunk, and parse theirs while the others read. Each chunk becomes a block
// of its own, so the data is never held twice and nothing needs to know its size beforehand.
#include "rank/io/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "cluster/threads.hpp"
#include "io/chunks.hpp"
#include "io/json.hpp"
#include "io/spelling.hpp"
#include "rank/data_checks.hpp"
#include "rank/io/groups.hpp"
#include "rank/io/sparse_rows.hpp"
#include "rank/io/table_checks.hpp"
#include "rank/io/table_rows.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kMinRowsToListAll = 20;
constexpr std::size_t kMaxRows = 2'000'000'000;
constexpr std::size_t kBytesBesideARow = 2 * sizeof(Document) + sizeof(float);

// Lines are counted from the chunk's start, and 0 is none.
struct Block {
  FeatureBlock features;
  std::vector<float> labels;
  std::vector<Query> runs;  // of rows that name one query
  std::vector<std::string> names;
  std::vector<double> weights;  // these two are empty without their columns
  std::vector<Exposure> exposures;
  bool uses_id_zero = false;

  std::int64_t lines = 0;
  std::int64_t last_row_line = 0;
  std::int64_t first_without_query = 0;
  std::int64_t first_ragged = 0;
  std::string error;  // in the last of its lines

  int rows() const { return static_cast<int>(labels.size()); }
};

class Reader {
 public:
  Reader(const std::filesystem::path& path, const ReadOptions& options)
      : path_(path),
        options_(options),
        chunks_(path, options.encoding, options.chunk_bytes),
        group_file_(find_group_file(path)) {
    if (!looks_sparse(chunks_.opening())) {
      find_table();
    } else if (options.is_training() && !options.columns.empty()) {
      throw InputError(path_,
                       "columns are named in the config, but this file has no header and no columns; remove "
                       "rank.ignore_columns and the keys that end in _column");
    }
  }

  Dataset read() {
    in_parallel(options_.threads, [&](int thread) { work(thread); });
    if (const auto line =
            first_line([](const Block& block) { return block.error.empty() ? 0 : block.lines; })) {
      const auto failed =
          std::ranges::find_if(blocks_, [](const Block& block) { return !block.error.empty(); });
      throw InputError(path_, *line, failed->error);
    }
    if (rows_ == 0) throw InputError(path_, "there is no document in it; give one row for each");
    if (options_.is_training() && highest_id_ == 0 && std::ranges::none_of(blocks_, &Block::uses_id_zero)) {
      throw InputError(path_,
                       "these are judgments without features, so there is nothing to rank by; add each "
                       "document's feature values to its row");
    }
    check_rows();
    check_features();
    Dataset data = assemble();
    if (table_) refuse_totals(data, last_row_line());
    if (table_) check_blanks(data, *table_, has_blanks_, options_);
    return data;
  }

 private:
  // A thread's sparse rows, before it knows how wide they are.
  struct Draft {
    std::vector<FeatureValue> entries;
    std::vector<std::size_t> ends;
  };

  void find_table() {
    if (looks_like_json(chunks_.opening()))
      throw InputError(path_,
                       "this is JSON, which Atoll does not read here; save the rows as CSV or LETOR text");
    const Table table(chunks_.opening(), path_,
                      [&](const Row& row) { return count_headings(row, options_); });
    if (table.body().empty()) {
      table.fail(
          table.header(),
          "found no document; write rows of `label qid:Q index:value ...` or `label qid f1 f2 ...`, or a "
          "table whose header has label and qid");
    }
    table_ = find_layout(table, group_file_.has_value(), options_);
    check_first_rows(table, *table_, path_, options_);
    has_blanks_.resize(table_->roles.size());
    lines_skipped_ = table.body().front().line - 1;
    chunks_.skip_lines(lines_skipped_);
  }

  void work(int thread) {
    if (!table_) {
      SparseParser parser;
      return parse_chunks(parser, thread);
    }
    TableParser parser(*table_, options_);
    parse_chunks(parser, thread);
    const std::lock_guard lock(mutex_);
    std::transform(has_blanks_.begin(), has_blanks_.end(), parser.has_blanks().begin(), has_blanks_.begin(),
                   std::logical_or());
  }

  void parse_chunks(RowParser& parser, int thread) {
    std::string chunk;
    Draft draft;
    while (Block* const block = take(chunk, thread)) {
      try {
        parse(chunk, parser, draft, *block);
        store(draft, *block);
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
    const bool has_weights = has(TableLayout::kWeight);
    const bool is_log = has(TableLayout::kPosition);
    Lines lines(chunk);
    ParsedRow row;
    while (const std::optional<std::string_view> line = lines.next()) {
      block.lines = lines.number();
      if (!parser.parse(*line, row, draft.entries)) continue;
      if (block.runs.empty() || block.runs.back().name != row.query) {
        block.runs.push_back(
            {.name = std::string(row.query), .begin = block.rows(), .text = std::string(row.query_text)});
      }
      if (row.query.empty() && block.first_without_query == 0) block.first_without_query = block.lines;
      if (row.ragged && block.first_ragged == 0) block.first_ragged = block.lines;
      if (options_.keep_document_names) block.names.emplace_back(row.name);
      if (has_weights) block.weights.push_back(row.weight);
      if (is_log) block.exposures.push_back(row.exposure);
      block.last_row_line = block.lines;
      block.labels.push_back(row.label);
      block.runs.back().end = block.rows();
      draft.ends.push_back(draft.entries.size());
    }
  }

  void store(const Draft& draft, Block& block) {
    int lowest = 1;
    int highest = 0;
    for (const FeatureValue& entry : draft.entries) {
      lowest = std::min(lowest, entry.id);
      highest = std::max(highest, entry.id);
    }
    block.uses_id_zero = lowest == 0;
    const int width = claim_memory(block.labels.size(), draft.entries.size(), highest);
    block.features = FeatureBlock(draft.entries, draft.ends, width);
  }

  // Returns the width so far.
  int claim_memory(std::size_t rows, std::size_t entries, int highest_id) {
    const std::lock_guard lock(mutex_);
    rows_ += rows;
    entries_ += entries;
    highest_id_ = std::max(highest_id_, highest_id);
    if (rows_ > kMaxRows)
      throw BadLine(fmt::format("this is past the limit of {} rows; use fewer", kMaxRows));
    const std::size_t bytes = FeatureCounts{rows_, width(), entries_}.bytes() + rows_ * kBytesBesideARow;
    if (bytes <= options_.memory) return width();
    throw BadLine(
        fmt::format("by here there are {} rows of {} features, which need {} MiB on a rank that has {} "
                    "MiB; use fewer rows, lower feature indices, or fewer ranks a node",
                    rows_, width() - 1, bytes >> 20, options_.memory >> 20));
  }

  bool has(int role) const { return table_ && table_->has(role); }
  bool has_header() const { return table_ && !table_->header.empty(); }
  int width() const { return options_.is_training() ? highest_id_ + 1 : options_.width; }

  // The first of the lines that blocks have noted, as a line of the file.
  template <class Noted>
  std::optional<std::int64_t> first_line(const Noted& noted) const {
    std::int64_t before = lines_skipped_;
    for (const Block& block : blocks_) {
      if (const std::int64_t line = std::invoke(noted, block)) return before + line;
      before += block.lines;
    }
    return std::nullopt;
  }

  std::int64_t last_row_line() const {
    const auto last = std::find_if(blocks_.rbegin(), blocks_.rend(), std::mem_fn(&Block::rows));
    return first_line([&](const Block& block) { return &block == &*last ? block.last_row_line : 0; })
        .value_or(0);
  }

  void check_rows() const {
    if (const auto line = first_line(&Block::first_ragged)) {
      options_.checks.refuse("short-rows", line_of(path_, *line),
                             "this row has another number of cells than the first, and the missing would "
                             "count as 0; fill them in, and check that the file is whole");
    }
  }

  // A file that goes with training data must have the features that are needed, and number them alike.
  void check_features() const {
    if (options_.needed_features.empty()) return;
    const auto refuse = [&](const std::string& complaint) {
      options_.checks.refuse("features", path_, complaint);
    };
    if (has_header() && !options_.feature_names.empty()) {
      for (const int id : options_.needed_features) {
        if (table_->feature_names[id].empty())
          refuse(fmt::format(
              "there is no column {}, which would count as 0; add it, or rename the one that is meant",
              quote(options_.feature_names[id])));
      }
      return;
    }
    const int first_id = std::ranges::any_of(blocks_, &Block::uses_id_zero) ? 0 : 1;
    const int last_id = options_.width - 1;
    const bool is_shifted = first_id < options_.first_id
                                ? highest_id_ < last_id
                                : first_id > options_.first_id && highest_id_ > last_id;
    // Sparse text may leave out a feature that is 0 in all its rows, but then it leaves out others too.
    const bool lists_all =
        table_ || (rows_ >= kMinRowsToListAll && entries_ == rows_ * (highest_id_ + 1 - first_id));
    const bool is_short = lists_all && highest_id_ < options_.needed_features.back();
    // Columns are matched by their places, which a further one may have moved.
    const bool is_long = table_ && highest_id_ > last_id;
    if (!is_shifted && !is_short && !is_long) return;
    refuse(
        fmt::format("its features run from {} to {}, and those of the training data from {} to {}; give both "
                    "the same, numbered alike",
                    first_id, highest_id_, options_.first_id, last_id));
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
    std::vector<FeatureBlock> features;
    std::vector<Query> runs;
    for (Block& block : blocks_) {
      if (block.uses_id_zero) data.first_id = 0;
      for (Query& run : block.runs) {
        runs.push_back({.name = options_.checks.enabled ? normalised(run.name) : std::move(run.name),
                        .begin = data.size() + run.begin,
                        .end = data.size() + run.end,
                        .text = std::move(run.text)});
      }
      for (const float label : block.labels) data.documents.push_back({.label = label, .row = data.size()});
      std::ranges::move(block.names, std::back_inserter(*data.document_names));
      features.push_back(std::move(block.features));
    }
    store_features(std::move(features), data);
    group(data, runs);
    annotate(data, runs);
    if (options_.need_queries) {
      std::vector<std::string_view> names(data.queries.size());
      std::ranges::transform(data.queries, names.begin(), &Query::name);
      check_query_names(names, path_, options_.checks);
    }
    return data;
  }

  void annotate(Dataset& data, const std::vector<Query>& runs) const {
    const auto joined = [&]<class Item>(std::vector<Item> Block::*items) {
      std::vector<Item> all;
      for (const Block& block : blocks_) std::ranges::copy(block.*items, std::back_inserter(all));
      return all;
    };
    if (has(TableLayout::kWeight)) set_weights(data, joined(&Block::weights));
    if (has(TableLayout::kPosition)) {
      if (!options_.columns.impressions.empty() && !has(TableLayout::kImpressions))
        throw InputError(path_, "it has positions, but no column " + quote(options_.columns.impressions));
      set_exposures(data, joined(&Block::exposures));
    }
    data.names_are_ids = !has(TableLayout::kTitle);
    if (!has(TableLayout::kQueryText)) return;
    for (Query& query : data.queries)
      query.text =
          std::prev(std::ranges::upper_bound(runs, data.documents[query.begin].row, {}, &Query::begin))->text;
  }

  void group(Dataset& data, const std::vector<Query>& runs) const {
    const std::optional<std::int64_t> unnamed = first_line(&Block::first_without_query);
    if (!unnamed) return group_by_name(data, runs);
    if (std::ranges::any_of(runs, [](const Query& run) { return !run.name.empty(); })) {
      throw InputError(path_, *unnamed, "this row has no qid: though others do; give every row its query");
    }
    if (group_file_) {
      data.queries = read_groups(*group_file_, options_.encoding, data.rows);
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
  std::int64_t lines_skipped_ = 0;  // above the first row

  std::mutex mutex_;  // guards the chunks and all below
  std::deque<Block> blocks_;
  std::vector<bool> has_blanks_;  // by column
  std::size_t rows_ = 0;
  std::size_t entries_ = 0;
  int highest_id_ = 0;
  bool stopped_ = false;
};

}  // namespace

Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options) {
  return Reader(path, options).read();
}

}  // namespace Atoll::rank
