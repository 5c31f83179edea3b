// NumPy's .npy format, versions 1 to 3: integers and floats, in either byte order and either axis order.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace Atoll {

struct Array {
  std::vector<std::size_t> shape;
  std::vector<double> values;  // in row-major order
};

bool is_npy(std::string_view bytes);

// Throws InputError, naming the file.
Array parse_npy(std::string_view bytes, const std::filesystem::path& file);

// What a file's header says.
struct NpyLayout {
  std::vector<std::size_t> shape;
  std::size_t element_bytes = 0;
  double (*load)(const char* element, bool big_endian) = nullptr;
  bool big_endian = false;
  bool column_major = false;
};

// Reads an array item by item along its first axis. Only a column-major file is held in memory whole.
class NpyStream {
 public:
  // Returns null for a file of another format.
  static std::unique_ptr<NpyStream> open(const std::filesystem::path& file);

  // `input` stands at the data.
  NpyStream(std::filesystem::path file, InputFile input, NpyLayout layout)
      : file_(std::move(file)), input_(std::move(input)), layout_(std::move(layout)) {}

  const std::vector<std::size_t>& shape() const { return layout_.shape; }
  // How many items have been read.
  std::size_t position() const { return position_; }

  // An item's values in row-major order, and none after the last. The array must have an axis.
  std::vector<double> next();

 private:
  std::filesystem::path file_;
  InputFile input_;
  NpyLayout layout_;
  std::string data_;
  std::size_t position_ = 0;
};

}  // namespace Atoll
