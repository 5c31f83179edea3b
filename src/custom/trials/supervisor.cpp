#include "custom/trials/supervisor.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>

namespace Atoll::custom {
namespace {

constexpr int kSocket = STDERR_FILENO + 1;
constexpr std::size_t kListBytes = 4096;

[[noreturn]] void report_and_exit(const SupervisorReport& report) {
  ::send(kSocket, &report, sizeof(report), MSG_NOSIGNAL);
  ::_exit(0);
}

// The others include the lock on the run's folder, and the sockets of other supervisors.
void keep_only_own_descriptors(const Supervision& supervision) {
  std::array own{::open("/dev/null", O_RDONLY), supervision.output, supervision.errors, supervision.socket};
  for (int& descriptor : own) descriptor = ::fcntl(descriptor, F_DUPFD, kSocket + 1);
  for (int place = 0; place <= kSocket; ++place) ::dup2(own[place], place);
  ::fcntl(kSocket, F_SETFD, FD_CLOEXEC);

  const int listing = ::open("/proc/self/fd", O_RDONLY | O_DIRECTORY);
  if (listing < 0) report_and_exit({errno});
  alignas(dirent64) std::array<char, kListBytes> entries{};
  for (long size = 0; (size = ::syscall(SYS_getdents64, listing, entries.data(), entries.size())) > 0;) {
    for (long at = 0; at < size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(&entries[at]);
      int descriptor = -1;
      std::from_chars(entry->d_name, entry->d_name + std::strlen(entry->d_name), descriptor);
      if (descriptor > kSocket && descriptor != listing) ::close(descriptor);
      at += entry->d_reclen;
    }
  }
  ::close(listing);
}

[[noreturn]] void become_program(const Supervision& supervision) {
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  if (::chdir(supervision.directory) == 0)
    ::execvpe(supervision.arguments[0], supervision.arguments, supervision.environment);
  report_and_exit({errno});
}

// Leaves the program unreaped, so that its id cannot pass to another process.
void wait_for_end_or_hang_up(pid_t program, int child_signals) {
  std::array<pollfd, 2> events{{{kSocket, POLLIN, 0}, {child_signals, POLLIN, 0}}};
  while (::poll(events.data(), events.size(), -1) < 0 || events[0].revents == 0) {
    signalfd_siginfo taken{};
    if (::read(child_signals, &taken, sizeof(taken)) < 0) continue;
    for (siginfo_t ended{}; ::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0;
         ended = {}) {
      if (ended.si_pid == program) return;
      ::waitpid(ended.si_pid, nullptr, 0);
    }
  }
}

// Descendants that left the program's group become this process's children as their parents die. Returns
// whether there were any.
bool kill_children() {
  std::array<char, kListBytes> ids{};
  const int listing = ::open("/proc/thread-self/children", O_RDONLY);
  const char* const end = ids.data() + std::max<ssize_t>(::read(listing, ids.data(), ids.size()), 0);
  ::close(listing);
  bool has_killed = false;
  for (const char* at = ids.data(); at < end; ++at) {
    pid_t child = 0;
    at = std::from_chars(at, end, child).ptr;
    // An id that the buffer cut off has no blank after it.
    if (at < end && child > 0 && ::kill(child, SIGKILL) == 0)
      has_killed = ::waitpid(child, nullptr, 0) == child;
  }
  return has_killed;
}

}  // namespace

void supervise(const Supervision& supervision) {
  // Out of reach of a terminal's Ctrl-C, of a launcher's signals to a rank's group, and of `pkill atoll`.
  ::setpgid(0, 0);
  ::prctl(PR_SET_NAME, "supervisor");
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  keep_only_own_descriptors(supervision);

  std::signal(SIGCHLD, SIG_DFL);
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  const int child_signals = ::signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
  const pid_t program = child_signals < 0 ? -1 : ::fork();
  if (program < 0) report_and_exit({errno});
  if (program == 0) become_program(supervision);

  wait_for_end_or_hang_up(program, child_signals);
  ::kill(program, SIGKILL);
  ::kill(-program, SIGKILL);
  SupervisorReport report;
  ::waitpid(program, &report.wait_status, 0);
  while (kill_children()) {
  }
  report_and_exit(report);
}

}  // namespace Atoll::custom
