// The files of a batch.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace Atoll {

// In capitals, with their dots.
using Extensions = std::initializer_list<std::string_view>;

std::filesystem::path without_gz(const std::filesystem::path& file);

// Before any .gz, and in any case.
bool has_extension(const std::filesystem::path& file, Extensions extensions);

// Replaces each folder by its instances' files, in the order of their names. If it has files of the preferred
// kinds, only those count; otherwise all files do, but for hidden ones and solutions. Throws InputError.
std::vector<std::filesystem::path> list_batch_files(const std::vector<std::filesystem::path>& inputs,
                                                    Extensions preferred);

}  // namespace Atoll
