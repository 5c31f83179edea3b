// One fitness function becomes a whole program, with islands, MPI, GPUs, configs and checkpoints.
// docs/reference/library.md is the manual. Installed headers are C++17, so that nvcc can compile them.
#pragma once

#include "custom/black_box.hpp"
#include "custom/definition.hpp"

namespace Atoll {

// The whole of main(): returns the exit status. Leave the last argument to its default.
int solve(int argc, char** argv, const Define& define, bool has_kernel = kCompiledForDevice);

// The same for an objective that is slow, may fail, or has constraints or parameters of several kinds.
int solve(int argc, char** argv, const BlackBox& box);

// The minimum and the maximum, for fitness functions that run on GPUs too.
template <class T>
ATOLL_HD T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
ATOLL_HD T greater(T a, T b) {
  return a < b ? b : a;
}

}  // namespace Atoll
