#include "app/cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "app/cli/signals.hpp"

namespace Atoll {
namespace {

// Seconds between lines of progress. A log's lines thin out as the run grows longer.
constexpr double kLiveInterval = 0.1;
constexpr double kMinLogInterval = 2;
constexpr double kMaxLogInterval = 60;
constexpr int kBarWidth = 12;
constexpr std::size_t kLiveWidth = 79;

void write_error_stream(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Console::Console(bool enabled)
    : enabled_(enabled),
      terminal_(isatty(STDERR_FILENO) == 1),
      next_line_(terminal_ ? kLiveInterval : kMinLogInterval) {}

void Console::note(const std::string& message) {
  erase_live_line();
  if (enabled_) write_error_stream("atoll: " + message + "\n");
}

void Console::activity(const std::string& what, std::optional<double> fraction) {
  if (!line_is_due()) return;
  const double now = watch_.seconds();
  const double done = std::clamp(fraction.value_or(0), 0.0, 1.0);
  if (!terminal_) {
    next_line_ = now + std::clamp(now / 4, kMinLogInterval, kMaxLogInterval);
    return note(fraction ? fmt::format("{} ({:.0f}%)", what, 100 * done) : what);
  }
  next_line_ = now + kLiveInterval;
  const std::string bar =
      fmt::format("[{:<{}}] ", std::string(static_cast<int>(done * kBarWidth), '#'), kBarWidth);
  write_error_stream("\r" + ((fraction ? bar : "") + what).substr(0, kLiveWidth) + "\033[K");
  live_line_ = true;
}

void Console::progress(const GenerationSummary& latest, std::optional<double> fraction) {
  if (!line_is_due()) return;
  activity(fmt::format("{:.1f} s  generation {}  best {:.9g}  mean {:.9g}", latest.seconds, latest.generation,
                       latest.best, latest.mean),
           fraction);
}

void Console::batch_progress(const BatchProgress& latest) {
  const std::string mean = latest.solved > 0 ? fmt::format("  mean {:.9g}", latest.mean) : "";
  activity(fmt::format("{:.1f} s  solved {} of {}{}", latest.seconds, latest.solved, latest.instances, mean),
           latest.fraction());
}

bool Console::cancelled() { return stop_signal_received(); }

bool Console::line_is_due() const { return enabled_ && watch_.seconds() >= next_line_; }

void Console::erase_live_line() {
  if (live_line_) write_error_stream("\r\033[K");
  live_line_ = false;
}

}  // namespace Atoll
