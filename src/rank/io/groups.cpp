#include "rank/io/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>

#include "io/input_file.hpp"
#include "rank/documents.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {

std::optional<std::filesystem::path> find_group_file(const std::filesystem::path& data) {
  if (is_standard_input(data)) return std::nullopt;
  const std::filesystem::path plain = data.extension() == ".gz" ? data.parent_path() / data.stem() : data;
  for (const std::filesystem::path& base : {data, plain}) {
    for (const char* const ending : {".query", ".group", ".query.gz", ".group.gz"}) {
      const std::filesystem::path candidate = base.string() + ending;
      std::error_code unreadable;
      if (std::filesystem::exists(candidate, unreadable)) return candidate;
    }
  }
  return std::nullopt;
}

std::vector<Query> read_groups(const std::filesystem::path& path, const std::string& encoding, int rows) {
  constexpr const char* kRemedy = "list the number of rows of each query, in the data's order";
  const std::string text = read_text(path, encoding);
  std::vector<Query> queries;
  int counted = 0;
  Lines lines(text);
  while (std::optional<std::string_view> line = lines.next()) {
    line = line->substr(0, line->find('#'));
    for (std::string_view word; !(word = take_word(*line)).empty();) {
      const std::optional<double> size = parse_real(word);
      if (!size || *size < 0 || *size != std::floor(*size)) {
        throw InputError(path, lines.number(),
                         fmt::format("{} is not a group's size; {}", quote(word), kRemedy));
      }
      if (*size > rows - counted) {
        throw InputError(path, lines.number(),
                         fmt::format("the groups up to here hold {:.0f} rows, but the data has only {}; {}",
                                     counted + *size, rows, kRemedy));
      }
      if (*size == 0) continue;
      queries.push_back({std::to_string(queries.size() + 1), counted, counted + static_cast<int>(*size)});
      counted = queries.back().end;
    }
  }
  if (counted < rows) {
    throw InputError(path, std::max<std::int64_t>(lines.number(), 1),
                     fmt::format("the groups hold {} rows, but the data has {}; {}", counted, rows, kRemedy));
  }
  return queries;
}

void group_by_name(Dataset& data, const std::vector<Query>& runs) {
  std::unordered_map<std::string_view, std::size_t> places;
  std::vector<int> sizes;
  for (const Query& run : runs) {
    const auto [place, is_new] = places.emplace(run.name, sizes.size());
    if (is_new) {
      sizes.push_back(0);
      data.queries.push_back({run.name});
    }
    sizes[place->second] += run.size();
  }
  int begin = 0;
  for (std::size_t index = 0; index < sizes.size(); begin += sizes[index++]) {
    data.queries[index].begin = data.queries[index].end = begin;
  }

  std::vector<Document> grouped(data.documents.size());
  for (const Query& run : runs) {
    Query& query = data.queries[places.at(run.name)];
    std::ranges::copy(documents_of(data, run), grouped.begin() + query.end);
    query.end += run.size();
  }
  data.documents = std::move(grouped);
}

}  // namespace Atoll::rank
