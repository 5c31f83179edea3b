// Seconds by phase. On a GPU, breeding, transfer and evaluation overlap, so they may add up to more than the
// run. This header is installed, and so C++17.
#pragma once

namespace Atoll {

struct Timing {
  double start_up = 0;
  double load = 0;
  double init = 0;
  double breed = 0;
  double evaluate = 0;
  double transfer = 0;
  double migrate = 0;
  double checkpoint = 0;
};

}  // namespace Atoll
