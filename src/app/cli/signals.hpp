// The signals that ask a run to stop. Handlers belong to the process, so only the command line installs them.
#pragma once

namespace Atoll {

// Catches SIGINT, SIGTERM and SIGUSR1. A repeated signal has no further effect, since schedulers send two.
// Outside an MPI launcher, which ends its ranks itself, SIGINT also starts a grace period. A process that is
// still loading when that ends exits with status 75.
void catch_stop_signals();

bool stop_signal_received();

// Called before a run first changes the results in its folder.
void mark_run_begun();

// Once it is, work that can be repeated is dropped.
bool is_grace_period_over();

}  // namespace Atoll
