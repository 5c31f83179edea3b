// The best of the trials so far.
#pragma once

#include "custom/black_box.hpp"
#include "custom/search/method.hpp"
#include "support/bytes.hpp"

namespace Atoll::custom {

class Leaders {
 public:
  explicit Leaders(int objectives) : objectives_(objectives) {}

  // The trial has been judged. Of equal ones, the first to be offered stays.
  void offer(const Trial& trial);

  // By the first objective.
  const Standing& best() const { return best_; }
  BlackBoxAnswer answer();

 private:
  void prune();

  int objectives_;
  Standing best_;
  BlackBoxAnswer answer_;  // its front may have dominated points until it is pruned
  std::size_t pruned_size_ = 0;
};

// For the other ranks.
Bytes pack(const BlackBoxAnswer& answer);
BlackBoxAnswer unpack(ByteView bytes);

}  // namespace Atoll::custom
