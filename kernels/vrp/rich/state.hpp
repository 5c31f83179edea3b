// A region's routes as linked lists, with the labels that make the test of an insertion quick, and where all
// that lies in memory. Sizes are known only when a trial starts, so these are views.
#pragma once

#include <cstring>

#include "kernels/common/team.hpp"
#include "kernels/vrp/rich/region.hpp"
#include "kernels/vrp/rich/times.hpp"

namespace Atoll::vrp::rich {

// The route of a node that is on none.
inline constexpr int kOut = kMaxRoutes;

// Its words are odd in number, so that lanes which read neighbouring links use different banks.
template <int kBreaks>
struct Link {
  std::uint16_t next;
  std::uint16_t previous;
  // Where trips are followed: a stop's head, which is the start or the reload before it, and a head's last
  // stop.
  std::uint16_t trip;
  std::uint16_t route;
  int guide;   // of the leg to the next node
  int travel;  // likewise
  int work;
  Times<kBreaks> departure;  // the earliest
  Times<kBreaks> due;        // the latest departure
};

struct RouteTotals {
  Usage usage;
  Cost price;
};

// Hands out the parts of a block of memory. With no block, it only measures.
class Carver {
 public:
  static constexpr int kAlignment = 16;

  ATOLL_HD explicit Carver(char* block = nullptr) : block_(block) {}
  ATOLL_HD int used() const { return used_; }

  template <class T>
  ATOLL_HD T* take(int count) {
    const int offset = used_;
    used_ += round_up(count * static_cast<int>(sizeof(T)), int{kAlignment});
#ifndef __CUDA_ARCH__
    if (block_ == nullptr) return nullptr;
#endif
    return reinterpret_cast<T*>(block_ + offset);
  }

 private:
  char* block_;
  int used_ = 0;
};

// What no move changes.
struct Setting {
  VehicleType* vehicles;  // by route
  Node* nodes;
  Amount* amounts;  // [node][dimension], for the stops

  ATOLL_HD Setting(const Model& model, const Region& region, Carver& carver)
      : vehicles(carver.take<VehicleType>(region.routes)),
        nodes(carver.take<Node>(region.nodes())),
        amounts(carver.take<Amount>(region.stops * model.dimensions)) {}
};

// All that a move changes, in one piece.
template <int kBreaks>
struct State {
  int bytes;
  RouteTotals* totals;
  Link<kBreaks>* links;
  // A row for each position, with its load on leaving in each dimension. Unless trips are followed, only the
  // starts' count. With release times, a head's row ends with the latest of its trip.
  int* loads;

  ATOLL_HD State(const Model& model, const Region& region, Carver& carver)
      : bytes(carver.used()),
        totals(carver.take<RouteTotals>(region.routes)),
        links(carver.take<Link<kBreaks>>(region.nodes())),
        loads(carver.take<int>(region.positions() * row_length(model))) {
    bytes = carver.used() - bytes;
  }

  ATOLL_HD static int row_length(const Model& model) {
    return model.dimensions + (model.has_releases ? 1 : 0);
  }

  template <class Team>
  ATOLL_HD void copy_from(const State& other) const {
    Team::sync();
#ifdef __CUDA_ARCH__
    for (int word = Team::lane(); word < bytes / Carver::kAlignment; word += Team::size())
      reinterpret_cast<int4*>(totals)[word] = reinterpret_cast<const int4*>(other.totals)[word];
#else
    std::memcpy(totals, other.totals, bytes);
#endif
    Team::sync();
  }
};

// Reads a state.
template <int kBreaks>
class RouteView {
 public:
  ATOLL_HD RouteView(const Model& model, const Region& region, const Setting& setting,
                     const State<kBreaks>& state)
      : model_(model),
        setting_(setting),
        state_(state),
        stops_(region.stops),
        first_start_(region.start(0)),
        routes_(region.routes),
        prize_factor_(region.aim.prize_factor) {}

  ATOLL_HD const Model& model() const { return model_; }
  ATOLL_HD int stops() const { return stops_; }
  ATOLL_HD int routes() const { return routes_; }
  ATOLL_HD int start(int route) const { return first_start_ + route; }
  ATOLL_HD int end(int route) const { return first_start_ + routes_ + route; }
  ATOLL_HD int positions() const { return end(0); }
  ATOLL_HD bool is_stop(int node) const { return node < stops_; }
  ATOLL_HD bool is_start(int position) const { return position >= first_start_; }
  ATOLL_HD bool is_end(int node) const { return node >= positions(); }

  ATOLL_HD const Node& node(int index) const { return setting_.nodes[index]; }
  ATOLL_HD const VehicleType& vehicle(int route) const { return setting_.vehicles[route]; }
  ATOLL_HD Amount amount(int stop, int dimension) const {
    return setting_.amounts[stop * model_.dimensions + dimension];
  }

  ATOLL_HD Value stake_of(int stop) const { return inflated(model_.stakes[node(stop).stop], prize_factor_); }

  ATOLL_HD Link<kBreaks>& link(int node) const { return state_.links[node]; }
  ATOLL_HD int next(int position) const { return link(position).next; }
  ATOLL_HD bool is_out(int node) const { return link(node).route == kOut; }
  ATOLL_HD RouteTotals& totals(int route) const { return state_.totals[route]; }
  ATOLL_HD bool is_idle(int route) const { return is_end(next(start(route))); }
  ATOLL_HD int* loads(int position) const {
    return state_.loads + position * State<kBreaks>::row_length(model_);
  }

  // Of the trip that leaves a position.
  ATOLL_HD int head_of(int position) const {
    if (!model_.has_reloads) return start(link(position).route);
    return is_stop(position) ? link(position).trip : position;
  }
  // When a node's trip has all of its goods, if it is a head.
  ATOLL_HD int ready_at(int node) const {
    return model_.has_releases && !is_stop(node) && !is_end(node) ? loads(node)[model_.dimensions] : 0;
  }

  // The visit that follows a position.
  ATOLL_HD Visit visit_after(int position) const {
    const int to = next(position);
    return {link(position).travel, link(to).work, &node(to).windows};
  }
  ATOLL_HD Usage usage_after(int position) const {
    const int to = next(position);
    if (is_start(position) && is_end(to)) return {};
    return model_.usage_of_visit(vehicle(link(position).route), node(position).place, node(to),
                                 link(position).travel, link(to).work);
  }
  // What any visit would use. An idle vehicle stays where it is.
  ATOLL_HD Usage usage_of(const VehicleType& vehicle, int from, int to) const {
    return is_start(from) && is_end(to) ? Usage{}
                                        : model_.usage_of_visit(vehicle, node(from).place, node(to));
  }

 private:
  const Model& model_;
  Setting setting_;
  State<kBreaks> state_;
  int stops_;
  int first_start_;
  int routes_;
  float prize_factor_;
};

}  // namespace Atoll::vrp::rich
