// When EAX moves from single cycles to blocks, and when it has converged. Checkpoints store this as it is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "kernels/common/portable.hpp"

namespace Atoll::tsp {

class Stage {
 public:
  bool has_begun() const { return generations_ > 0; }
  bool uses_blocks() const { return number_ >= 2; }
  bool is_over() const { return number_ > 2; }
  bool is_sound() const {
    return within(number_, 1, 3) && within(generations_, 0, kAges) && within(quiet_, 0, kAges);
  }

  // A stage ends after some quiet generations without a shorter tour.
  void note_generation(Cost best, int improved, int members) {
    if (is_over()) return;
    ++generations_;
    quiet_ = best < record_ ? 0 : quiet_ + int{improved * kQuietBelowOneIn < members};
    record_ = std::min(record_, best);
    if (quiet_ < kPatience * number_) return;
    ++number_;
    quiet_ = 0;
  }

 private:
  static constexpr int kQuietBelowOneIn = 8;  // members that improve
  static constexpr int kPatience = 10;  // quiet generations in the first stage, and twice that in the second
  static constexpr std::int64_t kAges = std::int64_t{1} << 60;

  static bool within(std::int64_t value, std::int64_t least, std::int64_t most) {
    return least <= value && value <= most;
  }

  std::int64_t number_ = 1;
  std::int64_t generations_ = 0;
  std::int64_t quiet_ = 0;
  Cost record_ = std::numeric_limits<Cost>::max();
};

}  // namespace Atoll::tsp
