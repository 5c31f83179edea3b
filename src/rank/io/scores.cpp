#include "rank/io/scores.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {

std::vector<double> parse_scores(std::string_view text, const std::filesystem::path& path, int rows) {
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

}  // namespace Atoll::rank
