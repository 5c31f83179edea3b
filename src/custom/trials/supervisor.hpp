// The process that stands between Atoll and a user's program. It holds one end of a socket, and kills the
// program and all its descendants once the program has ended or the other end is shut.
#pragma once

namespace Atoll::custom {

struct Supervision {
  char* const* arguments;
  char* const* environment;
  const char* directory;
  int output;  // these three are descriptors
  int errors;
  int socket;
};

// The first of these on the socket says how the program ended.
struct SupervisorReport {
  int start_error = 0;  // errno, if it could not be started
  int wait_status = 0;
};

// For the child of fork(), with every signal blocked. It allocates nothing, since the parent has threads.
[[noreturn]] void supervise(const Supervision& supervision);

}  // namespace Atoll::custom
