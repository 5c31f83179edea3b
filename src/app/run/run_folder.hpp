// A run's folder, held against other runs for as long as this object lives.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/descriptor.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

enum class Reuse { kRefuse, kResume, kOverwrite };

inline constexpr const char* kConfigFile = "config.toml";

class RunFolder {
 public:
  // Creates and locks the folder, or a new one under runs/ named after the problem. `results` are the files
  // of the run besides those that all runs have. Throws InputError if it cannot be written, is in use, or
  // holds a run that may not be reused.
  RunFolder(const std::optional<std::filesystem::path>& path, const std::string& problem,
            std::vector<std::string> results, Reuse reuse);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::filesystem::path& path() const { return path_; }

  // Whether the run will write over this file, or into this folder.
  bool would_replace(const std::filesystem::path& file) const;

  // Copies standard input to a file that is named after its content, so that it replaces no other, and
  // returns that. The copy goes again unless the run begins.
  std::filesystem::path save_standard_input();

  // Moves the results of a job that has stopped, if there are any, to a new folder in this one, and returns
  // it.
  std::optional<std::filesystem::path> set_results_aside() const;

  // Removes what an earlier job left and this one outdates, and writes config.toml. Called once the input has
  // proved good, so that a mistyped command destroys nothing.
  void begin(const std::string& settings);

  const std::string& config_text() const { return config_text_; }

  // Whether a file named STOP has appeared in the folder. Cheap to call often.
  bool poll_stop_file();

 private:
  void lock() const;

  std::filesystem::path path_;
  std::vector<std::string> results_;  // the names of the files that the run may write
  Reuse reuse_;
  std::string config_text_;
  bool created_ = false;             // by this object, and still empty
  bool stale_stop_ = false;          // whether a STOP file is left from an earlier job
  std::filesystem::path new_input_;  // the copy of standard input, until the run begins
  FileDescriptor lock_;
  bool stop_file_seen_ = false;
  std::optional<Stopwatch> since_stop_poll_;
};

}  // namespace Atoll
