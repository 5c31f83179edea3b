// What MPI launchers and schedulers tell a process through its environment.
#pragma once

#include <optional>
#include <string>

namespace Atoll {

class Communicator;

// Whether one has offered to connect this process to others.
bool started_by_launcher();

struct Launch {
  std::string variable;  // that tells of it
  int processes = 0;
};

// How many processes were started together with this one, if anything says so.
std::optional<Launch> find_launch();

// Throws InputError if several processes were started and MPI has left this one alone. Each would otherwise
// solve the whole problem by itself.
void check_launch(const Communicator& communicator);

std::string host_name();

}  // namespace Atoll
