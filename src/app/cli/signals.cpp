#include "app/cli/signals.hpp"

#include <sysexits.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

#include "cluster/launcher.hpp"

namespace Atoll {
namespace {

// Long enough for most runs to stop in good order, and short enough for a person to wait.
constexpr unsigned kGraceSeconds = 1;

static_assert(std::atomic<bool>::is_always_lock_free);
std::atomic<bool> signalled = false;
std::atomic<bool> run_begun = false;
std::atomic<bool> grace_period_over = false;
std::atomic<bool> in_grace_period = false;

void handle_signal(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
  // The job scripts block SIGTERM for the launcher, from which a rank may inherit that.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
}

// Loading cannot poll everywhere: it waits on pipes, and runs inside other libraries' parsers.
void on_grace_period_end(int /*signal*/) {
  grace_period_over = true;
  if (run_begun) return;
  constexpr std::string_view kMessage =
      "atoll: stopped by signal before the search began; no results were changed\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(EX_TEMPFAIL);
}

void on_stop_signal(int /*signal*/) { signalled = true; }

// SIGALRM is taken only now, since a user's program may have a use for it.
void on_ctrl_c(int /*signal*/) {
  signalled = true;
  if (in_grace_period.exchange(true)) return;
  handle_signal(SIGALRM, on_grace_period_end);
  alarm(kGraceSeconds);
}

}  // namespace

void catch_stop_signals() {
  handle_signal(SIGINT, started_by_launcher() ? on_stop_signal : on_ctrl_c);
  for (const int signal : {SIGTERM, SIGUSR1}) handle_signal(signal, on_stop_signal);
  // A closed log pipe or a file size limit should fail the write, not end the run without a message.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool stop_signal_received() { return signalled; }
void mark_run_begun() { run_begun = true; }
bool is_grace_period_over() { return grace_period_over; }

}  // namespace Atoll
