// When EAX moves from single cycles to blocks, and when it has converged. Checkpoints store this as it is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "kernels/common/portable.hpp"

namespace Atoll::tsp {

class Stage {
 public:
  bool has_begun() const { return age_ > 0 || uses_blocks(); }
  bool uses_blocks() const { return number_ == 2; }
  bool is_over() const { return patience_ > 0 && stalled_ >= patience_; }

  // A stage ends after a stall as long as 1,500 children a pair, or as a tenth of the time that it took to
  // first stall so long, whichever is more.
  void note_generation(Cost best, int children) {
    constexpr int kChildrenOfPatience = 1500;
    ++age_;
    stalled_ = best < record_ ? 0 : stalled_ + 1;
    record_ = std::min(record_, best);
    if (patience_ == 0 && stalled_ * children >= kChildrenOfPatience)
      patience_ = std::max(stalled_, age_ / 10);
    if (!is_over() || uses_blocks()) return;
    number_ = 2;
    age_ = stalled_ = patience_ = 0;
  }

 private:
  std::int64_t number_ = 1;
  std::int64_t age_ = 0;
  std::int64_t stalled_ = 0;
  std::int64_t patience_ = 0;  // not yet known while 0
  Cost record_ = std::numeric_limits<Cost>::max();
};

}  // namespace Atoll::tsp
