// Which rows form a query: those that name the same one, or those that a group file counts off.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "rank/dataset.hpp"

namespace Atoll::rank {

// DATA.query or DATA.group, with or without DATA's .gz.
std::optional<std::filesystem::path> find_group_file(const std::filesystem::path& data);

// The queries of a file of group sizes, named from 1. Throws InputError unless they add up to `rows`.
std::vector<Query> read_groups(const std::filesystem::path& path, const std::string& encoding, int rows);

// Takes documents in the file's order, and `runs` of them that name one query. Brings a query's runs
// together.
void group_by_name(Dataset& data, const std::vector<Query>& runs);

}  // namespace Atoll::rank
