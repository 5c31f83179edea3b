// The loop that evaluates a study's trials. It owns stopping, the journal and checkpoints.
#pragma once

#include "custom/black_box.hpp"
#include "custom/search/space.hpp"
#include "engine/session.hpp"
#include "engine/tasks/journal.hpp"

namespace Atoll::custom {

struct Minimum {
  BlackBoxAnswer answer;
  // On the root rank.
  std::optional<int> constraints = {};
  std::int64_t end = 0;  // the trials that count are those of the journal below this index
};

// Collective. The options are resolved. Only the root rank uses the journal, which may be null, and calls
// `on_new_best`, which may be empty.
Minimum run_trials(const BlackBox& box, const Space& space, const Options& options, Session& session,
                   Journal* journal, const std::function<void(const BlackBoxAnswer&)>& on_new_best);

}  // namespace Atoll::custom
