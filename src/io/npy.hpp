// NumPy's .npy format, versions 1 to 3: integers and floats, in either byte order and either axis order.
#pragma once

#include <filesystem>
#include <functional>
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
  // Appends so many bytes to the content, as InputFile::append_to() does.
  using Source = std::function<bool(std::string& content, std::size_t size)>;

  // These return null for another format.
  static std::unique_ptr<NpyStream> open(const std::filesystem::path& file);
  static std::unique_ptr<NpyStream> open(const std::filesystem::path& file, Source source);

  // `source` stands at the data.
  NpyStream(std::filesystem::path file, Source source, NpyLayout layout)
      : file_(std::move(file)), source_(std::move(source)), layout_(std::move(layout)) {}

  const std::vector<std::size_t>& shape() const { return layout_.shape; }
  // How many items have been read.
  std::size_t position() const { return position_; }

  // An item's values in row-major order, and none after the last. An array without an axis is one item.
  std::vector<double> next();

 private:
  void read_data(double bytes);

  std::filesystem::path file_;
  Source source_;
  NpyLayout layout_;
  std::string data_;
  std::size_t position_ = 0;
};

}  // namespace Atoll
