#include "custom/trials/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "custom/trials/supervisor.hpp"
#include "io/descriptor.hpp"
#include "support/errors.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace Atoll::custom {
namespace {

constexpr std::size_t kKeptBytes = 1 << 16;
constexpr int kPollMilliseconds = 10;

[[noreturn]] void fail_to_start(const ProcessRequest& request, int error) {
  throw RunError(fmt::format("cannot start {} in {} ({})", quote(request.arguments.front()),
                             request.directory.string(), std::strerror(error)));
}

// This process keeps `near`, and the supervisor `far`.
struct Channel {
  Channel(const ProcessRequest& request, bool is_socket) : Channel(open(request, is_socket)) {}

  // Appends what has arrived, and keeps only the end of a long text. Returns whether anything had.
  bool read_into(std::string& text) const {
    std::array<char, kKeptBytes> piece;
    const ssize_t size = ::read(near.get(), piece.data(), piece.size());
    if (size <= 0) return false;
    text.append(piece.data(), size);
    if (text.size() > 2 * kKeptBytes) text.erase(0, text.size() - kKeptBytes);
    return true;
  }

  FileDescriptor near;
  FileDescriptor far;

 private:
  explicit Channel(std::array<int, 2> ends) : near(ends[0]), far(ends[1]) {
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  }

  static std::array<int, 2> open(const ProcessRequest& request, bool is_socket) {
    std::array<int, 2> ends{};
    const int status = is_socket ? ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                                 : ::pipe2(ends.data(), O_CLOEXEC);
    if (status != 0) fail_to_start(request, errno);
    return ends;
  }
};

std::vector<char*> null_terminated(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t index = 0; index < texts.size(); ++index)
    pointers[index] = const_cast<char*>(texts[index].c_str());
  return pointers;
}

class Process {
 public:
  explicit Process(const ProcessRequest& request)
      : request_(request), output_(request, false), errors_(request, false), socket_(request, true) {
    const std::vector<char*> arguments = null_terminated(request.arguments);
    const std::vector<char*> environment = null_terminated(request.environment);
    const Supervision supervision{arguments.data(),  environment.data(), request.directory.c_str(),
                                  output_.far.get(), errors_.far.get(),  socket_.far.get()};
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    supervisor_ = ::fork();
    if (supervisor_ == 0) supervise(supervision);
    const int error = errno;
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (supervisor_ < 0) fail_to_start(request, error);
    for (Channel* const channel : {&output_, &errors_, &socket_}) channel->far.close();
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  ~Process() {
    ::shutdown(socket_.near.get(), SHUT_WR);
    while (::waitpid(supervisor_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  ProcessEnd wait(const CancelFlag& cancel) {
    const Stopwatch watch;
    ProcessEnd end;
    std::array<pollfd, 3> events{
        {{socket_.near.get(), POLLIN, 0}, {output_.near.get(), POLLIN, 0}, {errors_.near.get(), POLLIN, 0}}};
    while (::poll(events.data(), events.size(), kPollMilliseconds) <= 0 || events[0].revents == 0) {
      output_.read_into(end.output);
      errors_.read_into(end.errors);
      if (!cancel.is_set() && !(request_.timeout && watch.seconds() > *request_.timeout)) continue;
      end.kind = cancel.is_set() ? ProcessEnd::Kind::kCancelled : ProcessEnd::Kind::kTimedOut;
      return end;
    }
    while (output_.read_into(end.output) || errors_.read_into(end.errors)) {
    }
    // Without a report the supervisor was killed, and the program with it.
    SupervisorReport report{0, SIGKILL};
    if (::read(socket_.near.get(), &report, sizeof(report)) > 0 && report.start_error != 0)
      fail_to_start(request_, report.start_error);
    end.kind = WIFEXITED(report.wait_status) ? ProcessEnd::Kind::kExited : ProcessEnd::Kind::kSignalled;
    end.code = WIFEXITED(report.wait_status) ? WEXITSTATUS(report.wait_status) : WTERMSIG(report.wait_status);
    return end;
  }

 private:
  const ProcessRequest& request_;
  Channel output_;
  Channel errors_;
  Channel socket_;
  pid_t supervisor_ = 0;
};

}  // namespace

ProcessEnd run_process(const ProcessRequest& request, const CancelFlag& cancel) {
  return Process(request).wait(cancel);
}

}  // namespace Atoll::custom
