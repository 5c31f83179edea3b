// The signals that ask a run to stop. Handlers belong to the process, so only the command line installs them.
#pragma once

namespace Atoll {

// Catches SIGINT, SIGTERM and SIGUSR1. A repeated signal has no further effect, since schedulers send two.
void catch_stop_signals();

bool stop_signal_received();

}  // namespace Atoll
