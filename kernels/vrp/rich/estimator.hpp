// Judges a detour from any position by the guide alone, without branches.
#pragma once

#include "kernels/vrp/rich/state.hpp"

namespace Atoll::vrp::rich {

// Leaves room for the rounding of floats.
inline constexpr float kAlmostAll = 0.99999F;

// What a route asks for a detour by the guide.
struct Offer {
  float rate;
  float surcharge;
  float pace;  // the least time for a unit of the guide
  int rest;    // the duration of its break, if it has just one
};

template <int kBreaks>
struct Estimator {
  using View = RouteView<kBreaks>;

  const int* legs_in;
  const int* legs_out;
  int between;  // the two nodes, if there are two
  int opens;
  int closes;
  int service;
  bool may_leave_sooner;  // from a start that now waits for goods

  ATOLL_HD float price(const View& view, const Offer& offer, int position) const {
    const Link<kBreaks>& from = view.link(position);
    const int detour =
        legs_in[view.node(position).place] + between + legs_out[view.node(from.next).place] - from.guide;
    return offer.rate * static_cast<float>(detour) + offer.surcharge;
  }

  // 1 if it plainly takes too long, or else 0.
  ATOLL_HD unsigned is_late(const View& view, const Offer& offer, int position) const {
    const Link<kBreaks>& from = view.link(position);
    const Link<kBreaks>& to = view.link(from.next);
    const int out = legs_out[view.node(from.next).place];
    const int last_due = to.due.after[kBreaks];
    int span = last_due - from.departure.after[0] - offer.rest;
    ATOLL_UNROLL
    for (int taken = 0; taken <= kBreaks; ++taken)
      span = std::max(span, to.due.after[taken] - from.departure.after[taken]);
    // At the same place, the next node may be spared its setup.
    const auto work = static_cast<float>(service + (out > 0 ? to.work : 0));
    const float time_in = offer.pace * static_cast<float>(legs_in[view.node(position).place]);
    const float time_after = offer.pace * static_cast<float>(out) + kAlmostAll * work;
    const unsigned leaves_too_late =
        unsigned{time_in > static_cast<float>(closes - from.departure.after[0])} |
        unsigned{time_in + offer.pace * static_cast<float>(between) + time_after > static_cast<float>(span)};
    return (leaves_too_late & unsigned{!may_leave_sooner || !view.is_start(position)}) |
           unsigned{time_after > static_cast<float>(last_due - opens)};
  }
};

}  // namespace Atoll::vrp::rich
