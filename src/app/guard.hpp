// Turns whatever a program throws, on any rank, into one message and one exit status.
#pragma once

#include <functional>

#include "cluster/communicator.hpp"

namespace Atoll {

// Collective. Returns the body's exit status, 2 after an InputError, or 1 after any other failure.
int guarded(Communicator& communicator, const std::function<int()>& body);

}  // namespace Atoll
