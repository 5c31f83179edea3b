// From an item of a batch and the options to a task: its checks, and its automatic effort.
#pragma once

#include "api/batch_session.hpp"

namespace Atoll {

// Errors name the item's origin. The effort depends on neither the hardware nor the other items.
tsp::Task make_task(SourcedItem item, const Options& options, const Placement& placement);

}  // namespace Atoll
