// Turns whatever a program throws, on any rank, into one message and one exit status.
#pragma once

#include <cstddef>
#include <functional>

#include "cluster/communicator.hpp"

namespace Atoll {

// Connects to the other ranks, if a launcher started any, and runs the body on each. Returns the body's exit
// status, 2 after an InputError, or 1 after any other failure.
int run_guarded(const std::function<int(Communicator&)>& body, std::size_t max_piece_bytes = kMaxPieceBytes);

}  // namespace Atoll
