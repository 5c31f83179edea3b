// Files of scores: one a line in the data's order, or a TREC run.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "rank/dataset.hpp"

namespace Atoll::rank {

// A line holds a score, or RankLib's query, index and score. Throws InputError unless there are `rows` of
// them.
std::vector<double> read_scores(const std::filesystem::path& path, int rows);

// `qid Q0 docno rank score tag`. A document without a name is called by its row, from 1.
std::string trec_run(const Dataset& data, std::span<const double> scores, const std::string& tag);

}  // namespace Atoll::rank
