// Reads ranking data in any of its formats, plain or gzipped, on many threads.
#pragma once

#include <filesystem>

#include "rank/dataset.hpp"
#include "rank/io/read_options.hpp"

namespace Atoll::rank {

// Throws InputError, naming the first bad line.
Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace Atoll::rank
