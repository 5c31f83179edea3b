// Finds the cheapest way to put an order into a route: a job, alone or with a reload beside it, or a
// shipment. The lanes share the positions. Each is first priced by the guide alone, and only the promising
// ones are tested.
#pragma once

#include <utility>

#include "kernels/vrp/draws.hpp"
#include "kernels/vrp/rich/choice.hpp"
#include "kernels/vrp/rich/estimator.hpp"

namespace Atoll::vrp::rich {

template <class Team, int kBreaks>
class InsertionSearch : RouteView<kBreaks> {
  using View = RouteView<kBreaks>;
  using View::is_end, View::is_start, View::is_stop, View::link, View::loads, View::model, View::next,
      View::node, View::start, View::totals, View::vehicle;

 public:
  // `offers` is scratch, with an item for each route and for kOut.
  ATOLL_HD InsertionSearch(const View& view, Offer* offers, const Request& request)
      : View(view), offers_(offers), request_(request), best_{request.limit, Choice::kNone} {}

  // Its code is kNone if there is none within the limit.
  ATOLL_HD Choice cheapest() {
    const bool is_shipment = node(request_.order).kind == Kind::kPickup;
    ATOLL_NO_UNROLL
    for (int profile = 0; profile < model().profiles; ++profile) {
      const int route = make_offers(profile);
      if (route == kOut) continue;
      Form form = is_shipment ? Form::kShipment : Form::kJob;
      int reload = kNoNode;
      do {
        scan(vehicle(route).profile, form, reload);
        if (form != Form::kReloadFirst) reload = is_shipment ? kNoNode : next_spare_reload(reload);
        form = form == Form::kReloadFirst ? Form::kReloadSecond : Form::kReloadFirst;
      } while (reload != kNoNode);
    }
    return best_;
  }

 private:
  static constexpr unsigned kChoicesPerBlink = 128;
  static constexpr int kPositionsOfALane = 8;

  struct Priced {
    static constexpr int kSize = 64;
    int positions[kSize];
    float prices[kSize];
  };

  // A vehicle that has left its route at some position.
  struct Detour {
    int at;
    Times<kBreaks> times;
    Usage usage;  // of the whole route
  };

  // Bars the routes of other profiles, and those that plainly cannot take the order. Returns one that is
  // left, or kOut.
  ATOLL_HD int make_offers(int profile) const {
    const int bulk = model().spreads_fixed_costs ? this->amount(request_.order, 0).delivery : 0;
    unsigned open = kOut;
    ATOLL_NO_UNROLL
    for (int route = Team::lane(); route < this->routes(); route += Team::size()) {
      const VehicleType& type = vehicle(route);
      const bool is_open = type.profile_index == profile &&
                           (request_.only_route == kOut || request_.only_route == route) &&
                           (model().has_reloads || has_room(Form::kJob, start(route))) &&
                           model().may_serve(type, node(request_.order).stop);
      const auto fixed =
          static_cast<float>((this->is_idle(route) ? type.tariff.fixed : 0) + type.tariff.per_bulk * bulk);
      const float pace =
          type.profile.guide == type.profile.travel ? kAlmostAll * static_cast<float>(type.pace) : 0;
      offers_[route] = {static_cast<float>(model().guide_rate(type)), is_open ? fixed : kBarred, pace,
                        kBreaks == 1 ? type.breaks[0].duration : 0};
      if (is_open) open = std::min<unsigned>(open, route);
    }
    return static_cast<int>(Team::least(open));
  }

  // The first spare one at another depot. Those of a depot lie side by side.
  ATOLL_HD int next_spare_reload(int last) const {
    for (int reload = last == kNoNode ? this->stops() : last; reload < start(0); ++reload) {
      if (this->is_out(reload) && (last == kNoNode || node(reload).stop != node(last).stop)) return reload;
    }
    return kNoNode;
  }

  ATOLL_HD Estimator<kBreaks> estimator_for(const Profile& profile, Form form, int reload) const {
    const Node& order = node(request_.order);
    const int first = form == Form::kReloadFirst ? reload : request_.order;
    const int last = form == Form::kReloadSecond ? reload : request_.order;
    return {model().row(profile.guide_back, node(first).place),
            model().row(profile.guide, node(last).place),
            legs_between(profile, first, last),
            std::max(order.windows.opens, order.release),
            order.windows.closes,
            model().crews == 1 ? model().actions[order.stop].service : 0,
            model().has_releases && form == Form::kReloadSecond};
  }

  ATOLL_HD void scan(const Profile& profile, Form form, int reload) {
    const Estimator<kBreaks> estimator = estimator_for(profile, form, reload);
    if constexpr (Team::size() == 1) {
      scan_alone(estimator, form, reload);
    } else {
      scan_together(estimator, form, reload);
    }
  }

  // A lane first prices several positions, so that its loads from the tables overlap. It then examines the
  // cheapest first, which spares it most of the others.
  ATOLL_HD void scan_together(const Estimator<kBreaks>& estimator, Form form, int reload) {
    for (int base = Team::lane(); base - Team::lane() < this->positions();
         base += kPositionsOfALane * Team::size()) {
      float prices[kPositionsOfALane];
      ATOLL_UNROLL
      for (int index = 0; index < kPositionsOfALane; ++index) {
        const int wanted = base + index * Team::size();
        const int position = std::min(wanted, this->positions() - 1);
        const Offer offer = offers_[link(position).route];
        const float price = estimator.price(*this, offer, position);
        const unsigned is_late = model().is_timed ? estimator.is_late(*this, offer, position) : 0;
        prices[index] = (is_late | unsigned{wanted != position}) != 0 ? kBarred : price;
      }
      for (;; agree()) {
        int cheapest = 0;
        float least = kBarred;
        ATOLL_UNROLL
        for (int index = 0; index < kPositionsOfALane; ++index) {
          cheapest = prices[index] < least ? index : cheapest;
          least = std::min(least, prices[index]);
        }
        if (!Team::any(least <= best_.price)) break;
        ATOLL_UNROLL
        for (int index = 0; index < kPositionsOfALane; ++index)
          prices[index] = index == cheapest ? kBarred : prices[index];
        const int position = base + cheapest * Team::size();
        if (least <= best_.price && (!model().has_reloads || has_room(form, position)))
          examine(form, position, reload, least);
      }
    }
  }

  // A thread walks only the open routes. It too prices many positions before it examines the cheapest.
  void scan_alone(const Estimator<kBreaks>& estimator, Form form, int reload) {
    Priced priced;
    std::uint64_t promising = 0;
    int count = 0;
    for (int route = 0; route < this->routes(); ++route) {
      const Offer offer = offers_[route];
      if (offer.surcharge == kBarred) continue;
      for (int position = start(route); !is_end(position); position = next(position)) {
        priced.positions[count] = position;
        priced.prices[count] = estimator.price(*this, offer, position);
        promising |= std::uint64_t{priced.prices[count] <= best_.price} << count;
        if (++count < Priced::kSize) continue;
        examine_in_order(priced, std::exchange(promising, 0), estimator, form, reload);
        count = 0;
      }
    }
    examine_in_order(priced, promising, estimator, form, reload);
  }

  // `promising` has a bit for each that counts.
  void examine_in_order(const Priced& priced, std::uint64_t promising, const Estimator<kBreaks>& estimator,
                        Form form, int reload) {
    const auto sift = [&](const auto& fails) {
      for (std::uint64_t left = promising; left != 0; left &= left - 1) {
        const int index = __builtin_ctzll(left);
        promising &= ~(static_cast<std::uint64_t>(fails(index, priced.positions[index])) << index);
      }
    };
    if (model().is_timed)
      sift([&](int /*index*/, int position) {
        return estimator.is_late(*this, offers_[link(position).route], position);
      });
    if (model().has_reloads) sift([&](int /*index*/, int position) { return !has_room(form, position); });
    while (promising != 0) {
      int cheapest = 0;
      float least = kBarred;
      sift([&](int index, int /*position*/) {
        cheapest = priced.prices[index] < least ? index : cheapest;
        least = std::min(least, priced.prices[index]);
        return priced.prices[index] > best_.price;
      });
      if (least > best_.price) return;
      promising &= ~(std::uint64_t{1} << cheapest);
      examine(form, priced.positions[cheapest], reload, least);
    }
  }

  ATOLL_HD int legs_between(const Profile& profile, int from, int to) const {
    return from == to ? 0 : model().row(profile.guide, node(from).place)[node(to).place];
  }

  // Gives all lanes the best of their choices.
  ATOLL_HD void agree() {
    constexpr unsigned kSign = 1U << 31;
    const auto bits = static_cast<unsigned>(float_bits(best_.price + 0.0F));
    const unsigned rank = (bits & kSign) != 0 ? ~bits : bits | kSign;
    const unsigned least = Team::least(rank);
    best_.code = Team::least(rank == least ? best_.code : Choice::kNone);
    const unsigned least_bits = (least & kSign) != 0 ? least ^ kSign : ~least;
    std::memcpy(&best_.price, &least_bits, sizeof(float));
  }

  // Whether the loads at the ends of the trip allow the order at a position.
  ATOLL_HD bool has_room(Form form, int position) const {
    const int order = request_.order;
    if (node(order).kind != Kind::kJob) return true;
    const int head = this->head_of(position);
    bool fits = true;
    ATOLL_NO_UNROLL
    for (int dimension = 0; dimension < model().dimensions; ++dimension) {
      const Amount amount = this->amount(order, dimension);
      const int capacity = vehicle(link(position).route).capacity[dimension];
      int load = loads(head)[dimension];
      if (form == Form::kReloadFirst) load = model().has_pickups ? 0 : loads(position)[dimension];
      if (form == Form::kReloadSecond) load -= loads(position)[dimension];
      fits &= load + amount.delivery <= capacity;
      if (form == Form::kJob && amount.pickup > 0)
        fits &= loads(link(head).trip)[dimension] + amount.pickup <= capacity;
    }
    return fits;
  }

  // Whether the shipment can be aboard on the leg from a position.
  ATOLL_HD bool can_carry(int position) const {
    bool fits = true;
    ATOLL_NO_UNROLL
    for (int dimension = 0; dimension < model().dimensions; ++dimension) {
      fits &= loads(position)[dimension] + this->amount(request_.order, dimension).pickup <=
              vehicle(link(position).route).capacity[dimension];
    }
    return fits;
  }

  // A choice's price is never below its estimate, so that passing over dear estimates changes no outcome.
  ATOLL_HD void examine(Form form, int position, int reload, float estimate) {
    const int order = request_.order;
    const int route = link(position).route;
    const VehicleType& type = vehicle(route);
    const bool reloads = form == Form::kReloadFirst || form == Form::kReloadSecond;
    if (reloads && !(is_stop(form == Form::kReloadFirst ? position : next(position)) &&
                     model().may_serve(type, node(reload).stop)))
      return;

    // When the goods are ready for the trip that leaves the position, and for the one from the reload.
    int ready = this->ready_at(this->head_of(position));
    const int reload_ready = form == Form::kReloadFirst ? node(order).release : ready;
    if (form == Form::kReloadSecond && !is_stop(position)) ready = 0;
    if (form != Form::kReloadFirst) ready = std::max(ready, node(order).release);
    Detour detour{position, departures_with(type, position, ready), totals(route).usage};

    // A shipment's delivery is tried after each node in turn, while the vehicle can be on time with it
    // aboard.
    const bool ships = form == Form::kShipment;
    const int first = ships ? order + 1 : form == Form::kReloadFirst ? reload : order;
    const int second = !reloads ? kNoNode : first == order ? reload : order;
    const int* const legs_in = model().row(type.profile.guide_back, node(first).place);
    const int* const legs_out = model().row(type.profile.guide, node(first).place);
    if (ships) go(type, detour, order, 0);
    for (int after = position;
         !ships || (detour.times.after[0] <= node(first).windows.closes && can_carry(after));) {
      const int to = next(after);
      Choice choice{estimate, Choice::code_of(form, position, ships ? after : reload)};
      if (ships) {
        const int direct = after == position ? legs_between(type.profile, order, to) : link(after).guide;
        const int way = legs_in[node(detour.at).place] + legs_out[node(to).place] - direct;
        choice.price += offers_[route].rate * static_cast<float>(std::max(way, 0));
      }
      if (choice.price <= best_.price) consider(type, detour, first, second, reload_ready, after, choice);
      if (!ships || is_end(to)) return;
      Visit visit = this->visit_after(after);
      if (after == position) {
        const Usage usage = model().usage_of_visit(type, node(order).place, node(to));
        visit = {static_cast<int>(usage.travel), static_cast<int>(usage.work), visit.windows};
        detour.usage.add(usage);
        detour.usage.add(this->usage_after(after), -1);
      }
      detour.at = after = to;
      if (!model().is_timed) continue;
      detour.times = departures_after(model(), type, detour.times, visit, this->ready_at(to));
      if (!detour.times.meets(link(to).due)) return;
    }
  }

  // From a position, if its trip's goods were ready at this time.
  ATOLL_HD Times<kBreaks> departures_with(const VehicleType& type, int position, int ready) const {
    int at = this->head_of(position);
    if (ready == this->ready_at(at)) return link(position).departure;
    Times<kBreaks> times = Times<kBreaks>::at_start(std::max(type.leaves, ready));
    if (!is_start(at)) times = link(at = link(at).previous).departure;
    for (; at != position; at = next(at))
      times = departures_after(model(), type, times, this->visit_after(at), ready);
    return times;
  }

  ATOLL_HD void go(const VehicleType& type, Detour& detour, int to, int ready) const {
    const Usage usage = model().usage_of_visit(type, node(detour.at).place, node(to));
    const Visit visit{static_cast<int>(usage.travel), static_cast<int>(usage.work), &node(to).windows};
    if (model().is_timed) detour.times = departures_after(model(), type, detour.times, visit, ready);
    detour.usage.add(usage);
    detour.at = to;
  }

  // Goes to one or two nodes in place of the leg from a position, and keeps the choice if that is the best so
  // far.
  ATOLL_HD void consider(const VehicleType& type, Detour detour, int first, int second, int reload_ready,
                         int position, Choice choice) {
    const int rejoined = next(position);
    detour.usage.add(this->usage_after(position), -1);
    ATOLL_NO_UNROLL
    for (int to = first;; to = to == first && second != kNoNode ? second : rejoined) {
      go(type, detour, to, to == rejoined ? this->ready_at(to) : is_stop(to) ? 0 : reload_ready);
      if (to == rejoined) break;
    }
    if (!type.allows(detour.usage) || (model().is_timed && !detour.times.meets(link(rejoined).due))) return;
    const Cost price = type.tariff.price(detour.usage) - totals(link(position).route).price;
    choice.price = std::max(choice.price, static_cast<float>(price));
    const bool blinks = bits_for(static_cast<int>(choice.code), request_.blink) < ~0U / kChoicesPerBlink;
    if (choice < best_ && request_.floor < choice && !blinks) best_ = choice;
  }

  Offer* offers_;
  Request request_;
  Choice best_;
};

}  // namespace Atoll::vrp::rich
