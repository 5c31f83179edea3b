// Divides the chains of a difference graph among AB-cycles. One lane walks from junction to junction at
// random, and extracts a cycle whenever it is about to leave a junction of its path by the same parent again.
#pragma once

#include <cstdint>

#include "kernels/common/random.hpp"
#include "kernels/tsp/eax/difference_graph.hpp"

namespace Atoll::tsp {

// The port at the other end of each of a junction's chains.
struct alignas(16) FarPorts {
  int of[kPortsPerJunction];
};

struct JunctionGraph {
  int junctions;
  FarPorts* far_ports;
  std::uint8_t* flags;  // for each junction; see JunctionWalk
  int* path;            // has room for all chains

  // Cycle s is chains[offsets[s] .. offsets[s + 1]), and its first edge is A's. A chain is given by the port
  // at which it begins, or by the complement of that at which it ends.
  int* chains;
  int* offsets;

  ATOLL_HD int far_port(int port) const { return far_ports[junction_of(port)].of[port % kPortsPerJunction]; }
  ATOLL_HD int first_port(int chain) const {
    return chains[chain] >= 0 ? chains[chain] : far_port(~chains[chain]);
  }
};

class JunctionWalk {
 public:
  // A junction's flags begin as this: a bit for each port that is unused. Above those is a bit for each
  // parent by which the path leaves it.
  static constexpr int kAllPorts = 0b1111;

  ATOLL_HD JunctionWalk(const JunctionGraph& graph, std::uint32_t random_word)
      : graph_(graph), random_word_(random_word) {}

  // Extracts cycles until there are `max_cycles` or no chain is left, and returns their number.
  ATOLL_HD int run(int max_cycles) {
    graph_.offsets[0] = 0;
    const int first = scale_below(bits_for(-1, random_word_), graph_.junctions);
    // Starts are taken in order, since junctions with close numbers share the cache.
    for (int started = 0; started < graph_.junctions && cycles_ < max_cycles;) {
      int junction = first + started - (first + started < graph_.junctions ? 0 : graph_.junctions);
      int flags = graph_.flags[junction];
      if (flags == 0) {
        ++started;
        continue;
      }
      int parent = 0;
      do {
        const int port = kPortsPerJunction * junction + 2 * parent + choose_side(junction, flags, parent);
        graph_.flags[junction] = (flags & ~port_flag(port)) | path_flag(parent);
        graph_.path[path_size_++] = port;

        const int arrival = graph_.far_port(port);
        junction = junction_of(arrival);
        parent = 1 - parent_of(arrival);
        flags = graph_.flags[junction] & ~port_flag(arrival);
        if ((flags & path_flag(parent)) != 0) {
          graph_.flags[junction] = flags;
          extract_cycle(junction, parent);
          flags = graph_.flags[junction];
        }
      } while (path_size_ > 0 && cycles_ < max_cycles);
    }
    return cycles_;
  }

 private:
  ATOLL_HD static int port_flag(int port) { return 1 << (port % kPortsPerJunction); }
  ATOLL_HD static int path_flag(int parent) { return (kAllPorts + 1) << parent; }

  // Takes an unused port of the parent. Of two, it prefers one that closes a cycle, since small cycles let
  // selection tell good edges from bad.
  ATOLL_HD int choose_side(int junction, int flags, int parent) const {
    const int unused = (flags >> (2 * parent)) & 0b11;
    if (unused != 0b11) return unused >> 1;
    const auto closes = [&](int side) {
      const int arrival = graph_.far_ports[junction].of[2 * parent + side];
      const int there =
          junction_of(arrival) == junction ? flags | path_flag(parent) : graph_.flags[junction_of(arrival)];
      return (there & path_flag(1 - parent_of(arrival))) != 0;
    };
    const bool low = closes(0);
    if (low != closes(1)) return low ? 0 : 1;
    return static_cast<int>(bits_for(junction, random_word_) >> 31);
  }

  // Moves the path's end, from where it left the junction by the parent, to a new cycle.
  ATOLL_HD void extract_cycle(int junction, int parent) {
    int port = 0;
    // The path is copied backwards, so the cycle begins with the edge that closed it, or ends with that.
    const int end = path_size_;
    do {
      port = graph_.path[--path_size_];
      graph_.flags[junction_of(port)] &= ~path_flag(parent_of(port));
      if (parent == 1) graph_.chains[chains_++] = ~port;
    } while (port >> 1 != 2 * junction + parent);
    for (int at = path_size_; parent == 0 && at < end; ++at) graph_.chains[chains_++] = graph_.path[at];
    graph_.offsets[++cycles_] = chains_;
  }

  JunctionGraph graph_;
  std::uint32_t random_word_;
  int path_size_ = 0;
  int chains_ = 0;  // in the cycles so far
  int cycles_ = 0;
};

}  // namespace Atoll::tsp
