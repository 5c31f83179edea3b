// The problems of a program, and the one table of all their keys.
#pragma once

#include "app/problem.hpp"

namespace Atoll {

// The keys that set a mode's members: those of the common options, and its own.
inline Keys all_keys_of(Mode& mode) { return option_keys(mode.options()) + mode.keys(); }

class ProblemList {
 public:
  explicit ProblemList(std::vector<Problem> problems);
  ProblemList(const ProblemList&) = delete;
  ProblemList& operator=(const ProblemList&) = delete;

  const std::vector<Problem>& problems() const { return problems_; }
  bool has_batches() const { return first_with_batches() != problems_.end(); }
  // Bound to the defaults, whose fields are only to be read. A section's keys are adjacent.
  const Keys& keys() const { return keys_; }

  // If the config leaves a batch's problem open, names the one that recognises its content or whose keys are
  // set.
  void recognise_batch(Config& config) const;

  // The mode that the config asks for, with its default settings. The config loses the keys of all others.
  std::unique_ptr<Mode> choose_mode(Config& config) const;

 private:
  std::vector<Problem>::const_iterator first_with_batches() const;

  std::vector<Problem> problems_;
  JobSettings default_job_;
  CommonOptions default_options_;
  std::vector<std::unique_ptr<Mode>> default_modes_;
  Keys common_keys_;
  Keys keys_;
};

// Of a config whose mode has been chosen.
inline bool is_batch(const Config& config) { return config.has("batch.input"); }

// The checked config of a command that reads a problem's file but starts no run. The words are KEY=VALUE.
Config config_for_file(const ProblemList& problems, const std::string& problem, const std::string& file,
                       const std::vector<std::string>& words);

// Gives the mode the config's values, and makes all the checks that need no data.
void configure(Mode& mode, const Config& config);

}  // namespace Atoll
