// Streams the instances of a batch from files and folders, in bounded memory. A file holds an instance a
// line, or a NumPy array or archive of instances, or one instance in any form that read_instance() takes.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

// What the text files of a batch hold.
enum class BatchFormat { kLines, kFiles };

struct BatchEntry {
  Instance instance;
  std::string origin;  // for messages, as in "tours.txt:7"
  Tour reference;      // the tour that came with it, if any
};

// Parses one instance, on any thread. Faults are InputErrors that name the file and the line.
using EntryLoader = std::function<BatchEntry()>;

class BatchReader {
 public:
  BatchReader(std::vector<std::filesystem::path> files, std::optional<BatchFormat> format,
              ReadOptions options)
      : files_(std::move(files)), format_(format), options_(std::move(options)) {}

  // Returns an empty loader after the last instance.
  EntryLoader next();

  // Whether the file would be read as a list of instances, rather than whole as one.
  bool holds_list(const std::filesystem::path& file) const { return open_list(file) != nullptr; }

 private:
  using FileStream = std::function<EntryLoader()>;

  bool holds_lines(const std::filesystem::path& file, std::string_view opening) const;
  // Empty for a file of one instance.
  FileStream open_list(const std::filesystem::path& file) const;
  FileStream open(const std::filesystem::path& file) const;

  std::vector<std::filesystem::path> files_;
  std::optional<BatchFormat> format_;
  ReadOptions options_;
  std::size_t opened_ = 0;
  FileStream current_;
};

}  // namespace Atoll::tsp
