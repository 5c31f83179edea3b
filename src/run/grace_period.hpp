// Ctrl-C gives a run a moment to stop in good order. After that, work that can be repeated is dropped. This
// state belongs to the process, as signals do, and every function here is safe in a signal handler.
#pragma once

namespace Atoll {

// Called before a run first changes the results in its folder.
void mark_run_begun();
bool has_run_begun();

void end_grace_period();
bool is_grace_period_over();

}  // namespace Atoll
