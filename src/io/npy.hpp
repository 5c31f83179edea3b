// NumPy's .npy format, versions 1 to 3: integers and floats, in either byte order and either axis order.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace Atoll {

struct Array {
  std::vector<std::size_t> shape;
  std::vector<double> values;  // in row-major order
};

bool is_npy(std::string_view bytes);

// Throws InputError, naming the file.
Array parse_npy(std::string_view bytes, const std::filesystem::path& file);

}  // namespace Atoll
