// The batch that the keys describe, as a source for the solver.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "api/batch_session.hpp"
#include "config/config.hpp"
#include "io/line_stream.hpp"
#include "tsp/io/batch_reader.hpp"

namespace Atoll {

class BatchInput : public BatchSource {
 public:
  // The config and the observer must outlive it.
  BatchInput(const Config& config, const Options& options, Observer& observer);

  void rewind() override;
  Loader next() override;

  // As next(), with all that the file says of the instance.
  struct Loaded {
    tsp::BatchEntry entry;
    TspOptions options;
  };
  std::function<Loaded()> next_entry();

  // These hold once every instance has been loaded.
  bool has_references() const { return has_references_; }
  bool all_have_points() const { return all_have_points_; }

 private:
  Loaded load(const tsp::EntryLoader& load_entry, const std::optional<StreamedLine>& initial);

  const Config& config_;
  Settings settings_;
  TspOptions common_;
  Observer& observer_;
  std::vector<std::filesystem::path> files_;
  std::optional<tsp::BatchReader> reader_;
  std::optional<LineStream> initial_tours_;
  int readings_ = 0;

  std::atomic<bool> has_references_ = false;
  std::atomic<bool> all_have_points_ = true;
  std::mutex mutex_;
  std::set<std::string> warnings_;  // passed on after the first reading
};

}  // namespace Atoll
