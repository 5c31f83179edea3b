// The file `journal` in a run's folder, to which each task's solution is appended as it is found. It is what
// a resume starts from, and what the result files are made of. docs/reference/checkpoints.md gives the
// format.
#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <vector>

#include "engine/tasks/solution_store.hpp"

namespace Atoll {

class Journal : public SolutionStore {
 public:
  static constexpr const char* kFileName = "journal";

  explicit Journal(std::filesystem::path path) : path_(std::move(path)) {}

  // A resume keeps the records up to the first that is damaged or cut short, as by a kill. If reading itself
  // fails, it throws and leaves the file as it is.
  void open(std::int64_t instances, bool resuming,
            const std::function<void(const Solution&)>& found) override;
  void add(const std::vector<Solution>& solutions) override;
  void sync() override;

  std::int64_t instances() const { return instances_; }

  // Nothing for an instance that is not solved.
  std::optional<Solution> read(std::int64_t index);

 private:
  void recover(const std::function<void(const Solution&)>& found);
  void append(ByteView bytes);
  bool has(std::int64_t index) const { return index < std::ssize(offsets_) && offsets_[index] != kUnsolved; }
  void note_at_end(std::int64_t index);

  static constexpr std::int64_t kUnsolved = 0;

  std::filesystem::path path_;
  std::int64_t instances_ = 0;
  std::vector<std::int64_t> offsets_;  // of each instance's record, up to the last that has one
  std::int64_t size_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{nullptr, std::fclose};
  std::ifstream input_;
};

}  // namespace Atoll
