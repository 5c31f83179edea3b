#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

namespace Atoll {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);
  // A closed log pipe or a file size limit should fail the write, not end the run without a message.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool stop_signal_received() { return signalled; }

}  // namespace Atoll
