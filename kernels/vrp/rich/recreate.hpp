// The second half of a move. It puts each listed order where it costs least, or leaves it out.
#pragma once

#include "kernels/vrp/rich/insertion.hpp"
#include "kernels/vrp/rich/ruin.hpp"

namespace Atoll::vrp::rich {

template <class Team, int kBreaks>
class Recreate : RouteEditor<kBreaks> {
  using Editor = RouteEditor<kBreaks>;
  using Editor::link, Editor::model, Editor::node, Editor::stake_of;

 public:
  ATOLL_HD Recreate(const RouteView<kBreaks>& view, Offer* offers) : Editor(view), offers_(offers) {}

  // Returns whether the move is accepted: if the loss has fallen, or is the same and the cost has risen by no
  // more than the allowance. It gives up as soon as that is out of reach.
  ATOLL_HD bool apply(const std::uint16_t* listed, const Ruins& ruins, Cost allowance, Draws& draws) const {
    // What may yet be left out and spent.
    Value spare{0, allowance - ruins.change};
    for (int index = 0; index < ruins.newcomers; ++index) {
      const Value stake = stake_of(listed[index]);
      spare = {spare.loss + stake.loss, spare.cost + stake.cost};
    }
    const int sequence = draws.below(model().is_timed ? kSequencesWithWindows : kSequences);
    const int precedence = ruins.newcomers > 0 ? draws.below(kPrecedences) : kPrecedences;
    const std::uint32_t word = draws.bits();
    // A prize may be worth a detour that later orders share.
    const float boldness = draws.below(2) == 0 ? 1 : 1 + draws.exponential();
    int only_route = draws.below(kMovesPerOpening) == 0 ? draw_idle_route(draws) : kOut;

    // A CPU's one lane holds them all. Spare lanes of a warp repeat the last.
    unsigned keys[kMaxListed / Team::size()];
    const int held = Team::size() == 1 ? ruins.orders : 1;
    for (int slot = 0; slot < held; ++slot) {
      const int index = std::min(slot + Team::lane(), ruins.orders - 1);
      const unsigned rank = rank_of(listed[index], index < ruins.newcomers, precedence);
      keys[slot] = (rank << kKeyBits | key_of(listed[index], sequence, word)) * kMaxListed + index;
    }

    unsigned floor = 0;
    for (int left = ruins.orders; left > 0; --left, ++floor, only_route = kOut) {
      // Those below the floor have had their turn, and wrap round.
      unsigned least = ~0U;
      for (int slot = 0; slot < held; ++slot) least = std::min(least, keys[slot] - floor);
      floor += Team::least(least);
      const int order = listed[floor % kMaxListed];
      const Value stake = stake_of(order);
      float limit = spare.loss > 0 ? kAnyPrice : static_cast<float>(spare.cost);
      if (stake.loss == 0 && only_route == kOut)
        limit = std::min(limit, boldness * static_cast<float>(stake.cost));
      if (!insert({order, only_route, limit, {-kBarred, 0}, draws.bits()}, spare.cost))
        spare = {spare.loss - stake.loss, spare.cost - stake.cost};
      if (spare < Value{}) return false;
    }
    return true;
  }

 private:
  // The chances of the sequences are in proportion to their ranges.
  static constexpr int kByLoadFrom = 4;
  static constexpr int kFarthestFrom = 8;
  static constexpr int kNearestFrom = 10;
  static constexpr int kSequences = 11;
  static constexpr int kByOpeningFrom = 13;
  static constexpr int kByClosingFrom = 15;
  static constexpr int kSequencesWithWindows = 17;
  static constexpr int kKeyBits = 15;

  static constexpr int kNewcomersFirst = 0;
  static constexpr int kWeightiestFirst = 1;
  static constexpr int kPrecedences = 4;

  // Such a move puts its first order on an idle vehicle, which would seldom be the cheapest.
  static constexpr int kMovesPerOpening = 20;
  // Of one order. The search for a choice does not test everything.
  static constexpr int kMaxAttempts = 4;

  // A number from 0 in its first `bits` bits as a float.
  ATOLL_HD static unsigned rising(Cost value, int bits = kKeyBits) {
    return static_cast<unsigned>(float_bits(static_cast<float>(std::max<Cost>(value, 0)))) >> (31 - bits);
  }
  ATOLL_HD static unsigned falling(Cost value, int bits = kKeyBits) {
    return (1U << bits) - 1 - rising(value, bits);
  }

  // Orders go back by their rank, and then by their key.
  ATOLL_HD unsigned rank_of(int order, bool is_newcomer, int precedence) const {
    constexpr int kRankBits = 11;
    if (precedence == kNewcomersFirst) return is_newcomer ? 0 : 1;
    if (precedence != kWeightiestFirst) return 0;
    const Value stake = stake_of(order);
    return stake.loss > 0 ? falling(stake.loss, kRankBits - 1)
                          : falling(stake.cost, kRankBits - 1) + (1U << (kRankBits - 1));
  }

  // By chance, by load, by distance or by the windows.
  ATOLL_HD unsigned key_of(int order, int sequence, std::uint32_t word) const {
    const Windows& windows = node(order).windows;
    if (sequence >= kByClosingFrom) return falling(windows.closes);
    if (sequence >= kByOpeningFrom) return rising(windows.opens);
    if (sequence >= kSequences) return rising(windows.closes - windows.opens);
    if (sequence >= kFarthestFrom) {
      const VehicleType& type = this->vehicle(static_cast<int>(word % this->routes()));
      const int distance = model().row(type.profile.guide_back, node(order).place)[type.start];
      return sequence < kNearestFrom ? falling(distance) : rising(distance);
    }
    if (sequence < kByLoadFrom || model().dimensions == 0) return bits_for(order, word) >> (32 - kKeyBits);
    const Amount amount = this->amount(order, static_cast<int>(word % model().dimensions));
    return falling(std::max(amount.delivery, amount.pickup));
  }

  // Or kOut.
  ATOLL_HD int draw_idle_route(Draws& draws) const {
    const std::uint32_t word = draws.bits();
    unsigned least = ~0U;
    ATOLL_NO_UNROLL
    for (int route = Team::lane(); route < this->routes(); route += Team::size()) {
      if (this->is_idle(route))
        least = std::min(least, (bits_for(route, word) >> 1) / kMaxRoutes * kMaxRoutes + route);
    }
    least = Team::least(least);
    return least == ~0U ? kOut : static_cast<int>(least % kMaxRoutes);
  }

  // Returns whether the order is in, and takes its price from the budget.
  ATOLL_HD bool insert(Request request, Cost& budget) const {
    struct Attempt {
      Cost price;
      Cost is_in;
    };
    ATOLL_NO_UNROLL
    for (int attempts = 0; attempts < kMaxAttempts; ++attempts) {
      const Choice choice = InsertionSearch<Team, kBreaks>(*this, offers_, request).cheapest();
      if (choice.code == Choice::kNone) break;
      Attempt attempt{};
      Team::sync();
      if (Team::is_leader()) attempt.is_in = make(request.order, choice, attempt.price) ? 1 : 0;
      attempt = Team::broadcast(attempt);
      budget -= attempt.price;
      if (attempt.is_in != 0) return true;
      request.floor = choice;
    }
    return false;
  }

  // Undoes the choice, and returns false, if its route then breaks a limit.
  ATOLL_HD bool make(int order, Choice choice, Cost& change) const {
    const Form form = choice.form();
    const int position = choice.position();
    const int route = link(position).route;
    const int first = form == Form::kReloadFirst ? choice.other() : order;
    const int last = form == Form::kShipment       ? order + 1
                     : form == Form::kReloadSecond ? choice.other()
                                                   : order;
    const int before_last = form == Form::kShipment && choice.other() != position ? choice.other() : first;
    const int nodes = first == last ? 1 : 2;
    ATOLL_NO_UNROLL
    for (int index = 0; index < nodes; ++index)
      this->put_in(index == 0 ? first : last, index == 0 ? position : before_last);
    ATOLL_NO_UNROLL
    for (bool is_in = true;; is_in = false) {
      if (this->refresh(route, change, is_in ? first : kNoNode, last) || !is_in) return is_in;
      ATOLL_NO_UNROLL
      for (int index = 0; index < nodes; ++index) this->take_out(index == 0 ? first : last);
    }
  }

  Offer* offers_;
};

}  // namespace Atoll::vrp::rich
