// The solvers of atoll_solver.hpp, on ranks that the caller's program has started.
#pragma once

#include "atoll_solver.hpp"
#include "cluster/mpi.hpp"
