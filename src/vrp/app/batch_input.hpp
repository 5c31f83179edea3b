// The batch that the keys describe.
#pragma once

#include <atomic>

#include "app/config/config.hpp"
#include "io/line_stream.hpp"
#include "vrp/app/keys.hpp"
#include "vrp/batch/route_batch.hpp"
#include "vrp/io/batch_reader.hpp"

namespace Atoll::vrp {

class BatchInput : public RouteBatch {
 public:
  // The settings and the session must outlive it.
  BatchInput(const Settings& settings, const Config& config, const Session& session);

  void rewind() override;
  Loader next() override;

  // As next(), with all that the file says of the instance.
  struct Loaded {
    BatchTask task;
    std::string origin;
    std::optional<double> reference;  // the cost of the solution that came with it, if that is feasible
  };
  std::function<Loaded()> next_entry();

  // Once every instance has been loaded.
  bool has_references() const { return has_references_; }

 private:
  Loaded load(const BatchEntry& entry, const std::optional<StreamedLine>& initial);

  const Settings& settings_;
  std::vector<std::filesystem::path> inputs_;
  Encoding encoding_;
  std::optional<BatchReader> reader_;
  std::optional<CompanionLines> initial_;
  std::atomic<bool> has_references_ = false;
};

}  // namespace Atoll::vrp
