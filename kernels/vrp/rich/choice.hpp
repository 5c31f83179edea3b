// A way to put an order into a route, and the request for one.
#pragma once

#include "kernels/vrp/rich/state.hpp"

namespace Atoll::vrp::rich {

inline constexpr float kBarred = std::numeric_limits<float>::infinity();
// Any price but that.
inline constexpr float kAnyPrice = std::numeric_limits<float>::max();

enum class Form : unsigned { kJob, kReloadFirst, kReloadSecond, kShipment };

// Choices order by their price, and then by their code.
struct Choice {
  static constexpr unsigned kNone = ~0U;

  float price;
  unsigned code;

  // `other` is the reload, or the position after which a shipment is delivered. That is its pickup's, if it
  // goes there at once.
  ATOLL_HD static unsigned code_of(Form form, int position, int other) {
    return (static_cast<unsigned>(form) << kNodeBits | other) << kNodeBits | position;
  }
  ATOLL_HD Form form() const { return static_cast<Form>(code >> 2 * kNodeBits); }
  ATOLL_HD int other() const { return static_cast<int>(code >> kNodeBits & kNoNode); }
  ATOLL_HD int position() const { return static_cast<int>(code & kNoNode); }

  ATOLL_HD bool operator<(const Choice& choice) const {
    return price != choice.price ? price < choice.price : code < choice.code;
  }
};

struct Request {
  int order;       // its first node
  int only_route;  // or kOut for any
  float limit;
  Choice floor;         // only dearer choices count
  std::uint32_t blink;  // the seed by which a few are passed over
};

}  // namespace Atoll::vrp::rich
