// The batch that the keys describe.
#pragma once

#include <atomic>

#include "app/config/config.hpp"
#include "io/line_stream.hpp"
#include "tsp/app/keys.hpp"
#include "tsp/batch/tour_batch.hpp"

namespace Atoll::tsp {

class BatchInput : public TourBatch {
 public:
  // The settings and the placement must outlive it.
  BatchInput(const Settings& settings, const Config& config, const Placement& placement);

  void rewind() override;
  Loader next() override;

  // As next(), with all that the file says of the instance.
  struct Loaded {
    BatchEntry entry;
    Options options;
  };
  std::function<Loaded()> next_entry();

  // These hold once every instance has been loaded.
  bool has_references() const { return has_references_; }
  bool all_fit_lines() const { return all_fit_lines_; }

  bool has_longitude_first() const { return read_options_.longitude_first; }

 private:
  Loaded load(const EntryLoader& load_entry, const std::optional<StreamedLine>& initial);

  const Settings& settings_;
  ReadOptions read_options_;

  std::vector<std::filesystem::path> files_;
  std::optional<BatchReader> reader_;
  std::optional<CompanionLines> initial_tours_;

  std::atomic<bool> has_references_ = false;
  std::atomic<bool> all_fit_lines_ = true;
};

}  // namespace Atoll::tsp
