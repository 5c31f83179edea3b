// Files of scores: one a line in the data's order.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace Atoll::rank {

// A line holds a score, or RankLib's query, index and score. Throws InputError unless there are `rows` of
// them.
std::vector<double> parse_scores(std::string_view text, const std::filesystem::path& path, int rows);

}  // namespace Atoll::rank
