#include "rank/io/scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "io/input_file.hpp"
#include "rank/documents.hpp"
#include "rank/metrics.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// A run's fields are separated by blanks.
std::string one_word(std::string text) {
  std::ranges::replace(text, ' ', '_');
  return replace_control_characters(std::move(text), '_');
}

}  // namespace

std::vector<double> read_scores(const std::filesystem::path& path, int rows) {
  const std::string text = read_text(path);
  std::vector<double> scores;
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.next()) {
    std::string_view rest = line->substr(0, line->find('#'));
    const std::string_view words[] = {take_word(rest), take_word(rest), take_word(rest), take_word(rest)};
    if (words[0].empty()) continue;
    const std::optional<double> score =
        words[3].empty() ? parse_real(words[words[1].empty() ? 0 : 2]) : std::nullopt;
    if (!score) {
      throw InputError(path, lines.number(),
                       fmt::format("{} is not a score; write one finite number a line", quote(*line)));
    }
    scores.push_back(*score);
  }
  if (std::ssize(scores) != rows) {
    throw InputError(
        path,
        fmt::format("there are {} scores for {} rows of data; give one for each row, in the data's order",
                    scores.size(), rows));
  }
  return scores;
}

std::string trec_run(const Dataset& data, std::span<const double> scores, const std::string& tag) {
  std::string run;
  for (const Query& query : data.queries) {
    int place = 0;
    for (const Document& document : ranked(documents_of(data, query), scores, Ties::kFileOrder)) {
      const bool named = !data.document_names.empty() && !data.document_names[document.row].empty();
      fmt::format_to(std::back_inserter(run), "{} Q0 {} {} {} {}\n", one_word(query.name),
                     named ? one_word(data.document_names[document.row]) : std::to_string(document.row + 1),
                     ++place, scores[document.row], one_word(tag));
    }
  }
  return run;
}

}  // namespace Atoll::rank
