// Streams the instances of a batch from files and folders, in bounded memory. A file holds an instance a
// line, or a NumPy archive of instances, or one instance in any form that read_instance() takes.
#pragma once

#include <filesystem>
#include <functional>

#include "io/encoding.hpp"
#include "vrp/io/named_parts.hpp"

namespace Atoll::vrp {

// Whether the inputs of a batch hold fleets, going by the first file. It leaves faults to the reading.
bool holds_fleets(const std::vector<std::filesystem::path>& inputs, const Encoding& encoding);

struct BatchEntry {
  std::string origin;  // for messages, as in "fleets.txt:7"
  // Parses the instance, on any thread. Faults are InputErrors that name the origin.
  std::function<LabelledInstance()> load;
};

class BatchReader {
 public:
  // Of a folder that has .vrp files, only those count.
  BatchReader(const std::vector<std::filesystem::path>& inputs, Encoding encoding);

  std::optional<BatchEntry> next();

 private:
  using FileStream = std::function<std::optional<BatchEntry>()>;

  FileStream open(const std::filesystem::path& file) const;

  std::vector<std::filesystem::path> files_;
  Encoding encoding_;
  std::size_t opened_ = 0;
  FileStream current_;
};

}  // namespace Atoll::vrp
