// TREC runs and qrels as text. docs/reference/fusion.md gives the formats.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "io/encoding.hpp"
#include "rank/dataset.hpp"
#include "rank/trec.hpp"
#include "support/data_checks.hpp"

namespace Atoll::rank {

// These throw InputError, naming the first bad line. A run of ranks alone gets their negatives as its scores.
TrecTable parse_run(std::string_view text, const std::filesystem::path& path, const DataChecks& checks = {});
TrecTable read_run(const std::filesystem::path& path, const std::string& encoding = kDefaultEncoding,
                   const DataChecks& checks = {});
TrecTable read_qrels(const std::filesystem::path& path, const std::string& encoding = kDefaultEncoding,
                     const DataChecks& checks = {});

// Each query's documents that have a finite score, from the best. One without a name is called by its row,
// from 1.
TrecTable to_run(const Dataset& data, std::span<const double> scores);

// `qid Q0 docno rank score tag`, in the table's order.
std::string format_run(const TrecTable& run, const std::string& tag);

}  // namespace Atoll::rank
