// NumPy's .npz format: a ZIP archive of arrays, compressed or not.
#pragma once

#include <map>

#include "io/npy.hpp"

namespace Atoll {

// By name, without ".npy".
using NpzArrays = std::map<std::string, std::unique_ptr<NpyStream>>;

bool is_zip(const std::filesystem::path& file);

// The arrays can be read side by side. Throws InputError if the archive is damaged, or holds anything else.
NpzArrays open_npz(const std::filesystem::path& file);

}  // namespace Atoll
