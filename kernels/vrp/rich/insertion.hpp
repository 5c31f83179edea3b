// Finds the cheapest way to put an order into a route: a job, alone or with a reload beside it, or a
// shipment. The lanes share the positions. Each is first priced by the guide alone, and only the promising
// ones are tested.
#pragma once

#include "kernels/vrp/draws.hpp"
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

// What a route asks for a detour by the guide.
struct Offer {
  float rate;
  float surcharge;
};

struct Request {
  int order;       // its first node
  int only_route;  // or kOut for any
  float limit;
  Choice floor;         // only dearer choices count
  std::uint32_t blink;  // the seed by which a few are passed over
};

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

  // A vehicle that has left its route at some position.
  struct Detour {
    int at;
    Times<kBreaks> times;
    Usage usage;  // of the whole route
  };

  // Bars the routes of other profiles, and those that plainly cannot take the order. Returns one that is
  // left, or kOut.
  ATOLL_HD int make_offers(int profile) const {
    unsigned open = kOut;
    ATOLL_NO_UNROLL
    for (int route = Team::lane(); route < this->routes(); route += Team::size()) {
      const VehicleType& type = vehicle(route);
      const bool is_open = type.profile_index == profile &&
                           (request_.only_route == kOut || request_.only_route == route) &&
                           (model().has_reloads || has_room(Form::kJob, start(route))) &&
                           model().may_serve(type, node(request_.order).stop);
      const float fixed = this->is_idle(route) ? static_cast<float>(type.tariff.fixed) : 0;
      offers_[route] = {static_cast<float>(model().guide_rate(type)), is_open ? fixed : kBarred};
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

  ATOLL_HD void scan(const Profile& profile, Form form, int reload) {
    const int order = request_.order;
    const int first = form == Form::kReloadFirst ? reload : order;
    const int last = form == Form::kReloadSecond ? reload : order;
    const int* const legs_in = model().row(profile.guide_back, node(first).place);
    const int* const legs_out = model().row(profile.guide, node(last).place);
    const int between = legs_between(profile, first, last);
    const Windows& windows = node(order).windows;
    const int opens = windows.opens;
    // A trip of its own may leave before the one that waits for goods.
    const int closes = model().has_releases && form == Form::kReloadSecond ? kNever : windows.closes;
    const bool is_timed = model().is_timed;

    const auto estimate = [&](int position) {
      const Link<kBreaks>& from = link(position);
      const Offer offer = offers_[from.route];
      const int detour =
          legs_in[node(position).place] + between + legs_out[node(from.next).place] - from.guide;
      return offer.rate * static_cast<float>(detour) + offer.surcharge;
    };
    const auto is_early = [&](int position) {
      return is_timed && link(next(position)).due.after[kBreaks] < opens;
    };
    const auto is_late = [&](int position) { return is_timed && link(position).departure.after[0] > closes; };

    if constexpr (Team::size() == 1) {
      for (int route = 0; route < this->routes(); ++route) {
        if (offers_[route].surcharge == kBarred) continue;
        for (int position = start(route); !is_end(position) && !is_late(position);
             position = next(position)) {
          if (is_early(position)) continue;
          if (const float price = estimate(position); price <= best_.price)
            examine(form, position, reload, price);
        }
      }
    } else {
      // A lane first prices a few positions, so that their loads from the tables overlap.
      constexpr int kAtOnce = 8;
      for (int base = Team::lane(); base < this->positions(); base += kAtOnce * Team::size()) {
        unsigned promising = 0;
        ATOLL_UNROLL
        for (int index = 0; index < kAtOnce; ++index) {
          const int wanted = base + index * Team::size();
          const int position = std::min(wanted, this->positions() - 1);
          promising |= (unsigned{estimate(position) <= best_.price} & unsigned{wanted == position} &
                        unsigned{!is_early(position)} & unsigned{!is_late(position)})
                       << index;
        }
        for (; promising != 0; promising &= promising - 1) {
          const int position = base + lowest_set_bit(promising) * Team::size();
          if (const float price = estimate(position); price <= best_.price)
            examine(form, position, reload, price);
        }
      }
      agree();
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
    if (model().has_reloads && !has_room(form, position)) return;

    // When the goods are ready for the trip that leaves the position, and for the one from the reload.
    int ready = this->ready_at(this->head_of(position));
    const int reload_ready = form == Form::kReloadFirst ? node(order).release : ready;
    if (form == Form::kReloadSecond && !is_stop(position)) ready = 0;
    if (form != Form::kReloadFirst) ready = std::max(ready, node(order).release);
    Detour detour{position, departures_with(type, position, ready), totals(route).usage};

    if (form != Form::kShipment) {
      const int first = form == Form::kReloadFirst ? reload : order;
      const int second = !reloads ? kNoNode : first == order ? reload : order;
      return consider(type, detour, first, second, reload_ready, position,
                      {estimate, Choice::code_of(form, position, reload)});
    }
    go(type, detour, order, 0);
    for (int after = position; detour.times.after[0] <= node(order + 1).windows.closes && can_carry(after);) {
      const int to = next(after);
      const int way = legs_between(type.profile, detour.at, order + 1) +
                      legs_between(type.profile, order + 1, to) - legs_between(type.profile, detour.at, to);
      const float both = estimate + offers_[route].rate * static_cast<float>(std::max(way, 0));
      if (both <= best_.price)
        consider(type, detour, order + 1, kNoNode, 0, after, {both, Choice::code_of(form, position, after)});
      if (is_end(to)) break;
      detour.usage.add(this->usage_of(type, after, to), -1);
      go(type, detour, to, this->ready_at(to));
      if (model().is_timed && !detour.times.meets(link(to).due)) break;
      after = to;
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
    detour.usage.add(this->usage_of(type, position, rejoined), -1);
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
