#include "app/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace Atoll {
namespace {

constexpr double kLiveInterval = 0.1;
constexpr double kShortestLogInterval = 2;
constexpr double kLongestLogInterval = 60;
constexpr int kBarWidth = 12;
constexpr std::size_t kLiveWidth = 79;

void write(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Console::Console(bool speaks)
    : speaks_(speaks),
      terminal_(isatty(STDERR_FILENO) == 1),
      next_line_(terminal_ ? kLiveInterval : kShortestLogInterval) {}

void Console::note(const std::string& message) {
  erase_live_line();
  if (speaks_) write("atoll: " + message + "\n");
}

void Console::activity(const std::string& what, std::optional<double> share) {
  if (!due()) return;
  const double now = watch_.seconds();
  const double done = std::clamp(share.value_or(0), 0.0, 1.0);
  if (!terminal_) {
    next_line_ = now + std::clamp(now / 4, kShortestLogInterval, kLongestLogInterval);
    return note(share ? fmt::format("{} ({:.0f}%)", what, 100 * done) : what);
  }
  next_line_ = now + kLiveInterval;
  const std::string bar =
      fmt::format("[{:<{}}] ", std::string(static_cast<int>(done * kBarWidth), '#'), kBarWidth);
  write("\r" + ((share ? bar : "") + what).substr(0, kLiveWidth) + "\033[K");
  live_line_ = true;
}

void Console::progress(const Progress& progress, const StopSettings& stop) {
  if (!due()) return;
  const HistoryRow& now = progress.now;
  std::optional<double> share;
  if (stop.generations > 0)
    share = static_cast<double>(now.generation) / static_cast<double>(*stop.generations);
  if (stop.seconds > 0) share = std::max(share.value_or(0), now.seconds / *stop.seconds);
  activity(fmt::format("{:.1f} s  generation {}  best {:.9g}  mean {:.9g}", now.seconds, now.generation,
                       now.best, now.mean),
           share);
}

bool Console::due() const { return speaks_ && watch_.seconds() >= next_line_; }

void Console::erase_live_line() {
  if (live_line_) write("\r\033[K");
  live_line_ = false;
}

}  // namespace Atoll
