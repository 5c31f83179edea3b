// The one run loop. It owns stopping, history and checkpoints, and drives any search.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "engine/checkpoint.hpp"
#include "engine/search.hpp"
#include "engine/stopping.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

struct CheckpointPlan {
  CheckpointSink* sink = nullptr;
  double interval_seconds = 0;
  std::string settings;  // these two go into the header
  std::uint64_t fingerprint = 0;
  CheckpointReader* resume_from = nullptr;
};

struct RunPlan {
  StopConditions stop;

  std::optional<CheckpointPlan> checkpoints;

  Stopwatch since_launch;   // for stop.walltime
  Stopwatch since_loading;  // for stop.seconds and the history

  // Called on every rank whenever the ranks synchronise.
  std::function<bool()> cancelled = [] { return false; };
  std::function<void(const GenerationSummary&)> on_progress = [](const GenerationSummary&) {};
  // Called on the root rank every few seconds, if the best answer has changed. Either every rank sets it or
  // none does.
  std::function<void(const Individual&)> on_new_best;
};

// The same on every rank.
struct Outcome {
  Progress progress;
  StopReason stopped_by = StopReason::kNone;
  Individual best;
  std::uint64_t population_hash = 0;
  std::int64_t resumed_from = 0;
};

// Collective.
Outcome run_search(const Context& context, Search& search, const RunPlan& plan);

}  // namespace Atoll
