// Runs a program to its end. Neither it nor anything that it starts outlives the call, even if this process
// is killed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/common/cancel_flag.hpp"

namespace Atoll::custom {

struct ProcessRequest {
  std::vector<std::string> arguments;  // the program first, which is sought on PATH unless it has a slash
  std::vector<std::string> environment;
  std::filesystem::path directory;
  std::optional<double> timeout;
};

struct ProcessEnd {
  enum class Kind { kExited, kSignalled, kTimedOut, kCancelled };

  Kind kind = Kind::kExited;
  int code = 0;  // the exit status or the signal
  // The ends of what it wrote.
  std::string output;
  std::string errors;
};

// Any thread may call it. Throws RunError if the program cannot be started.
ProcessEnd run_process(const ProcessRequest& request, const CancelFlag& cancel);

}  // namespace Atoll::custom
