#include "tsp/exact/assignment.hpp"

#include <utility>

namespace Atoll::tsp {

Assigner::Assigner(const ArcCosts& costs) : costs_(costs), pinned_(costs.cities()) {}

// Dijkstra's search. A path that arrives at a taken city goes on from the predecessor that it displaces.
bool Assigner::assign(Assignment& assignment, int city, Cost limit) {
  open_.clear();
  settled_.clear();
  for (int to = 0; to < costs_.cities(); ++to) {
    if (!is_pinned(to)) open_.push_back({kForbidden, kNoCity, to});
  }
  Cost length = 0;
  for (int from = city; from != kNoCity;) {
    const Path& shortest = settle_next(assignment, from, length);
    length = shortest.length;
    if (assignment.bound + length >= limit) return false;
    from = assignment.predecessors[shortest.to];
  }
  raise_tolls(assignment, city);
  follow_path(assignment);
  return true;
}

const Assigner::Path& Assigner::settle_next(const Assignment& assignment, int from, Cost length_so_far) {
  arcs_read_ += std::ssize(open_);
  const Cost start = length_so_far - assignment.exit_tolls[from];
  Path* shortest = &open_.front();
  Cost least = kForbidden;
  for (Path& path : open_) {
    const Cost length = start + costs_(from, path.to) - assignment.entry_tolls[path.to];
    if (length < path.length) path = {length, from, path.to};
    if (path.length < least) {
      least = path.length;
      shortest = &path;
    }
  }
  settled_.push_back(std::exchange(*shortest, open_.back()));
  open_.pop_back();
  return settled_.back();
}

// Afterwards, each arc of the path that was found costs exactly its tolls.
void Assigner::raise_tolls(Assignment& assignment, int city) const {
  const Cost longest = settled_.back().length;
  assignment.bound += longest;
  assignment.exit_tolls[city] += longest;
  for (const Path& path : settled_) {
    const int displaced = assignment.predecessors[path.to];
    if (displaced == kNoCity) continue;
    assignment.exit_tolls[displaced] += longest - path.length;
    assignment.entry_tolls[path.to] -= longest - path.length;
  }
}

// From its end. Each of its cities was settled before the next.
void Assigner::follow_path(Assignment& assignment) const {
  int vacant = settled_.back().to;
  for (auto path = settled_.rbegin(); path != settled_.rend(); ++path) {
    if (path->to != vacant) continue;
    assignment.predecessors[vacant] = path->from;
    vacant = std::exchange(assignment.successors[path->from], vacant);
  }
}

}  // namespace Atoll::tsp
