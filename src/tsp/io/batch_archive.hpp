// A batch of tours in a NumPy archive. Every solver has its own names for the arrays, so their shapes tell
// them apart.
#pragma once

#include <filesystem>
#include <memory>

#include "io/npy.hpp"

namespace Atoll::tsp {

inline constexpr std::size_t kInstanceAxes = 3;
inline constexpr std::size_t kTourAxes = 2;

// Either may be null. If neither is, they have equally many rows.
struct BatchArchive {
  std::unique_ptr<NpyStream> instances;
  std::unique_ptr<NpyStream> tours;
};

// Leaves out arrays of fewer axes, such as lengths and seeds. Throws InputError if there are any others.
BatchArchive open_batch_archive(const std::filesystem::path& file);

}  // namespace Atoll::tsp
