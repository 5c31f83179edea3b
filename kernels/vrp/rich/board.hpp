// The state that a trial has reached, which all teams of its crew share, and the moves that they propose for
// it.
#pragma once

#include "kernels/vrp/rich/ruin.hpp"

namespace Atoll::vrp::rich {

// What a move changes. Nodes that share a bit count as one.
struct Claim {
  RouteSet routes;
  std::uint64_t newcomers;

  ATOLL_HD bool meets(const Claim& other) const {
    return ((routes & other.routes) | (newcomers & other.newcomers)) != 0;
  }
};

struct Tally {
  Claim claims[kMaxWidth];  // by move of the round
  Value change;             // since the first state
  int left_out;             // stops
  int moves_made;
};

// One team calls each member.
template <class Team, int kBreaks>
class Board : public RouteView<kBreaks> {
  using View = RouteView<kBreaks>;
  using View::link, View::model, View::totals;

 public:
  ATOLL_HD Board(const View& view, Tally* tally) : View(view), tally_(tally) {}

  ATOLL_HD const Tally& tally() const { return *tally_; }

  // Fills in the setting that the view reads, and the state. Returns whether all routes keep their limits.
  ATOLL_HD bool set_up(const Region& region, const Entry* entries, const Setting& setting) const {
    for (int route = Team::lane(); route < region.routes; route += Team::size())
      set_up_vehicle(region, route, entries[region.start(route)].subject, setting);
    int left_out = 0;
    for (int index = Team::lane(); index < region.nodes(); index += Team::size()) {
      const int next = index < region.positions() ? entries[index].next : kNoNode;
      link(index) = {};
      link(index).next = next == kNoNode ? 0 : next;
      link(index).route = kOut;
      if (index < region.start(0)) setting.nodes[index] = model().nodes[entries[index].subject];
      if (index >= region.stops) continue;
      left_out += next == kNoNode ? 1 : 0;
      for (int dimension = 0; dimension < model().dimensions; ++dimension) {
        setting.amounts[index * model().dimensions + dimension] =
            model().amounts[entries[index].subject * model().dimensions + dimension];
      }
    }
    const int loads = region.positions() * State<kBreaks>::row_length(model());
    for (int index = Team::lane(); index < loads; index += Team::size()) this->loads(0)[index] = 0;
    left_out = Team::reduce(left_out, [](int one, int other) { return one + other; });
    if (Team::is_leader()) {
      tally_->change = {};
      tally_->left_out = left_out;
      tally_->moves_made = 0;
    }

    const RouteEditor<kBreaks> editor(*this);
    bool is_broken = false;
    for (int route = Team::lane(); route < region.routes; route += Team::size())
      is_broken |= !editor.adopt(route);
    Team::sync();
    for (int route = Team::lane(); route < region.routes; route += Team::size()) {
      Cost price = 0;
      is_broken |= !editor.refresh(route, price);
    }
    return !Team::any(is_broken);
  }

  ATOLL_HD void withdraw(int move) const {
    if (Team::is_leader()) tally_->claims[move] = {};
  }

  // Claims what differs between the move's start and its result. There a node that has left a route is marked
  // with it.
  ATOLL_HD void propose(int move, const View& start, const View& result) const {
    constexpr int kNewcomerBits = 64;
    Claim claim{};
    for (int index = Team::lane(); index < this->positions(); index += Team::size()) {
      const int before = start.link(index).route;
      const int after = result.link(index).route;
      if (before == after && (after == kOut || start.next(index) == result.next(index))) continue;
      if (before == kOut) claim.newcomers |= std::uint64_t{1} << index % kNewcomerBits;
      if (before != kOut) claim.routes |= only(before);
      if (after != kOut) claim.routes |= only(after);
      if (after == kOut) result.link(index).route = kFromRoute + before;
    }
    // Most accepted moves have put everything back.
    if (Team::any(claim.routes != 0)) {
      claim = Team::reduce(claim, [](Claim one, Claim other) {
        return Claim{one.routes | other.routes, one.newcomers | other.newcomers};
      });
    }
    if (Team::is_leader()) tally_->claims[move] = claim;
  }

  // Whether the move changes something, and no earlier one of the round would change any of that.
  ATOLL_HD bool is_unopposed(int move) const {
    const Claim mine = tally_->claims[move];
    if (mine.routes == 0) return false;
    bool is_opposed = false;
    ATOLL_NO_UNROLL
    for (int earlier = Team::lane(); earlier < move; earlier += Team::size())
      is_opposed |= tally_->claims[earlier].meets(mine);
    return !Team::any(is_opposed);
  }

  // Takes over what the move has claimed. Teams may do so at once for moves that are unopposed.
  ATOLL_HD void make(int move, const View& result) const {
    struct Change {
      Value value;
      Cost left_out;
    };
    const RouteSet routes = tally_->claims[move].routes;
    Change change{};
    ATOLL_NO_UNROLL
    for (int index = Team::lane(); index < this->end(this->routes()); index += Team::size()) {
      const int mark = result.link(index).route;
      if (mark == kOut || (routes & only(mark % kFromRoute)) == 0) continue;
      const bool goes_out = mark >= kFromRoute;
      if (this->is_stop(index) && goes_out != this->is_out(index)) {
        const int sign = goes_out ? 1 : -1;
        const Value stake = this->stake_of(index);
        change = {{change.value.loss + sign * stake.loss, change.value.cost + sign * stake.cost},
                  change.left_out + sign};
      }
      link(index) = result.link(index);
      if (goes_out) link(index).route = kOut;
      for (int column = 0; !this->is_end(index) && column < State<kBreaks>::row_length(model()); ++column)
        this->loads(index)[column] = result.loads(index)[column];
    }
    ATOLL_NO_UNROLL
    for (int route = Team::lane(); route < this->routes(); route += Team::size()) {
      if ((routes & only(route)) == 0) continue;
      change.value.cost += result.totals(route).price - totals(route).price;
      totals(route) = result.totals(route);
    }
    change = Team::reduce(change, [](Change one, Change other) {
      return Change{{one.value.loss + other.value.loss, one.value.cost + other.value.cost},
                    one.left_out + other.left_out};
    });
    if (!Team::is_leader()) return;
    Team::atomic_add(tally_->change.loss, change.value.loss);
    Team::atomic_add(tally_->change.cost, change.value.cost);
    Team::atomic_add(tally_->left_out, static_cast<int>(change.left_out));
    Team::atomic_add(tally_->moves_made, 1);
  }

  ATOLL_HD void report(Value& change, std::uint16_t* successors) const {
    for (int index = Team::lane(); index < this->positions(); index += Team::size())
      successors[index] = this->is_out(index) ? kNoNode : this->next(index);
    if (Team::is_leader()) change = tally_->change;
  }

 private:
  static constexpr int kFromRoute = 2 * kOut;

  ATOLL_HD void set_up_vehicle(const Region& region, int route, int type, const Setting& setting) const {
    VehicleType& vehicle = setting.vehicles[route];
    vehicle = model().vehicle_types[type];
    region.aim.apply_to(vehicle);
    setting.nodes[region.start(route)] = route_end(vehicle.start, Kind::kStart);
    setting.nodes[region.end(route)] = route_end(vehicle.end, Kind::kEnd);
    totals(route) = {};
  }

  Tally* tally_;
};

}  // namespace Atoll::vrp::rich
