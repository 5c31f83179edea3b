#include "tsp/hamiltonian.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <queue>

#include "kernels/common/random.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kNoVertex = -1;

// The search gives up after this many steps: so many for each pair of vertices, within the limits. A step
// takes some 10 ns, so a graph without a cycle costs from milliseconds to half a minute.
constexpr std::int64_t kStepsPerVertexPair = 100;
constexpr std::int64_t kMinSteps = 1'000'000;
constexpr std::int64_t kMaxSteps = 2'000'000'000;
constexpr std::int64_t kStepsBetweenPolls = 1 << 20;

// An alternating walk is abandoned after a random number of steps, which exceeds k times the least with
// probability 1 / k. So equal time goes to every scale: local graphs need short walks, and random ones long.
constexpr int kMinWalkSteps = 16;
// Of taking any neighbour rather than a preferred one.
constexpr double kAnyNeighbourChance = 0.125;
// Of keeping an exchange that adds a cycle, which leads out of local minima.
constexpr double kUphillChance = 0.1;

// A vertex's edges in the 2-factor. The fixed ones come first, and the absent ones last.
struct FactorEdges {
  std::array<int, 2> to{kNoVertex, kNoVertex};
  int fixed = 0;

  bool has(int vertex) const { return to[0] == vertex || to[1] == vertex; }
  bool is_full() const { return to[1] != kNoVertex; }
  void add(int vertex) { to[to[0] == kNoVertex ? 0 : 1] = vertex; }
  void remove(int vertex) { to = {to[0] == vertex ? to[1] : to[0], kNoVertex}; }
};

// Fixes the edges of every vertex that has no choice, and drops the edges that this rules out: those to a
// full vertex, and those that would close a path of fixed edges too soon.
class EdgeForcing {
 public:
  EdgeForcing(std::vector<std::vector<int>>& neighbours, std::vector<FactorEdges>& edges)
      : neighbours_(neighbours), edges_(edges), far_end_(edges.size()), is_pending_(edges.size()) {
    std::iota(far_end_.begin(), far_end_.end(), 0);
    for (const int vertex : far_end_) revisit(vertex);
  }

  void fix(int one, int other) {
    for (const auto& [vertex, neighbour] : {std::pair(one, other), std::pair(other, one)}) {
      edges_[vertex].add(neighbour);
      ++edges_[vertex].fixed;
      if (!edges_[vertex].is_full()) continue;
      for (const int affected : neighbours_[vertex]) revisit(affected);
    }
    const int first = far_end_[one];
    const int last = far_end_[other];
    far_end_[first] = last;
    far_end_[last] = first;
    revisit(first);
    revisit(last);
    ++fixed_edges_;
  }

  // Afterwards each vertex is full or has more neighbours than it needs. Returns false if one has too few.
  bool propagate() {
    for (; !pending_.empty(); pending_.pop()) {
      const int vertex = pending_.front();
      is_pending_[vertex] = false;
      if (edges_[vertex].is_full()) continue;
      std::vector<int>& choices = neighbours_[vertex];
      std::erase_if(choices, [&](int other) { return !may_join(vertex, other); });
      const int needed = 2 - edges_[vertex].fixed;
      if (std::ssize(choices) < needed) return false;
      if (std::ssize(choices) == needed) fix(vertex, choices.front());
    }
    return true;
  }

 private:
  bool may_join(int vertex, int other) const {
    const bool closes_too_soon = far_end_[vertex] == other && fixed_edges_ + 1 < edges_.size();
    return !edges_[other].is_full() && !edges_[vertex].has(other) && !closes_too_soon;
  }

  void revisit(int vertex) {
    if (!is_pending_[vertex]) pending_.push(vertex);
    is_pending_[vertex] = true;
  }

  std::vector<std::vector<int>>& neighbours_;
  std::vector<FactorEdges>& edges_;
  std::vector<int> far_end_;  // of the path of fixed edges that ends at a vertex
  std::size_t fixed_edges_ = 0;
  std::queue<int> pending_;
  std::vector<bool> is_pending_;
};

// A vertex that lacks an edge, and the neighbour that it has just lost.
struct OpenEnd {
  int vertex;
  int lost = kNoVertex;
};

class CycleSearch {
 public:
  // The neighbours and the fixed edges are as EdgeForcing leaves them.
  CycleSearch(std::vector<std::vector<int>> neighbours, std::vector<FactorEdges> edges, std::uint64_t seed,
              const std::function<bool()>& interrupted)
      : size_(static_cast<int>(edges.size())),
        neighbours_(std::move(neighbours)),
        edges_(std::move(edges)),
        random_({seed}, 0, Purpose::kSampling),
        interrupted_(interrupted),
        steps_left_(std::clamp(kStepsPerVertexPair * size_ * size_, kMinSteps, kMaxSteps)),
        next_poll_(steps_left_ - kStepsBetweenPolls) {}

  std::optional<std::vector<int>> run() {
    if (!complete_factor()) return std::nullopt;
    trace(cycles_);
    while (cycles_.count() > 1 && !is_over()) try_exchange();
    return cycles_.count() == 1 ? std::optional(cycles_.vertices) : std::nullopt;
  }

 private:
  struct CycleList {
    std::vector<int> vertices;  // cycle after cycle
    std::vector<int> starts;    // of each cycle in `vertices`, and then their end
    int count() const { return static_cast<int>(starts.size()) - 1; }
  };

  bool complete_factor() {
    for (int vertex = 0; vertex < size_; ++vertex)
      ends_.insert(ends_.end(), 2 - edges_[vertex].fixed, {vertex});
    while (!ends_.empty() && !is_over()) {
      step();
      undo_log_.clear();
    }
    return ends_.empty();
  }

  // A random open end takes a random edge. Its new neighbour either was open too, or gives up another edge.
  void step() {
    --steps_left_;
    const int index = random_.below(static_cast<int>(ends_.size()));
    const auto [vertex, lost] = ends_[index];
    const int taken = random_neighbour(vertex);
    if (taken == lost || edges_[vertex].has(taken)) return;
    if (edges_[taken].is_full()) {
      ends_[index] = {cut_random_edge(taken), taken};
    } else {
      close_end(ends_.begin() + index);
      close_end(std::ranges::find(ends_, taken, &OpenEnd::vertex));
    }
    changed(vertex).add(taken);
    changed(taken).add(vertex);
  }

  int random_neighbour(int vertex) {
    const std::vector<int>& choices = neighbours_[vertex];
    const auto count = static_cast<int>(choices.size());
    const bool takes_any = count <= kPreferredNeighbours || random_.chance(kAnyNeighbourChance);
    return choices[random_.below(takes_any ? count : kPreferredNeighbours)];
  }

  // Removes an edge that is not fixed from a full vertex, and returns its other end.
  int cut_random_edge(int vertex) {
    const int other = edges_[vertex].to[edges_[vertex].fixed == 1 ? 1 : random_.below(2)];
    changed(vertex).remove(other);
    changed(other).remove(vertex);
    return other;
  }

  void close_end(std::vector<OpenEnd>::iterator end) {
    *end = ends_.back();
    ends_.pop_back();
  }

  FactorEdges& changed(int vertex) {
    undo_log_.emplace_back(vertex, edges_[vertex]);
    return edges_[vertex];
  }

  // Every cycle is as likely to be opened, so that the last small ones get their share of the attempts.
  void try_exchange() {
    --steps_left_;
    const int cycle = random_.below(cycles_.count());
    const int first = cycles_.starts[cycle];
    const int vertex = cycles_.vertices[first + random_.below(cycles_.starts[cycle + 1] - first)];
    if (edges_[vertex].fixed == 2) return;

    undo_log_.clear();
    const int other = cut_random_edge(vertex);
    ends_ = {{vertex, other}, {other, vertex}};
    const int max_steps = kMinWalkSteps * size_ / (1 + random_.below(size_));
    for (int steps = 0; steps < max_steps && !ends_.empty(); ++steps) step();
    if (ends_.empty()) {
      trace(new_cycles_);
      const int added = new_cycles_.count() - cycles_.count();
      if (added <= 0 || (added == 1 && random_.chance(kUphillChance))) return std::swap(cycles_, new_cycles_);
    }
    for (; !undo_log_.empty(); undo_log_.pop_back()) edges_[undo_log_.back().first] = undo_log_.back().second;
  }

  void trace(CycleList& cycles) {
    steps_left_ -= size_;
    cycles.vertices.clear();
    cycles.starts.assign(1, 0);
    traced_.assign(size_, 0);
    for (int first = 0; first < size_; ++first) {
      if (traced_[first] != 0) continue;
      for (int vertex = first, previous = kNoVertex; traced_[vertex] == 0;) {
        traced_[vertex] = 1;
        cycles.vertices.push_back(vertex);
        const auto [one, other] = edges_[vertex].to;
        previous = std::exchange(vertex, one == previous ? other : one);
      }
      cycles.starts.push_back(static_cast<int>(cycles.vertices.size()));
    }
  }

  bool is_over() {
    if (steps_left_ < next_poll_) {
      next_poll_ = steps_left_ - kStepsBetweenPolls;
      if (interrupted_()) steps_left_ = 0;
    }
    return steps_left_ <= 0;
  }

  int size_;
  std::vector<std::vector<int>> neighbours_;
  std::vector<FactorEdges> edges_;
  std::vector<OpenEnd> ends_;  // a vertex without any edge is listed twice
  std::vector<std::pair<int, FactorEdges>> undo_log_;
  CycleList cycles_;
  CycleList new_cycles_;
  std::vector<char> traced_;
  Random random_;
  const std::function<bool()>& interrupted_;
  std::int64_t steps_left_;
  std::int64_t next_poll_;
};

}  // namespace

std::optional<std::vector<int>> find_hamiltonian_cycle(HamiltonianProblem problem, std::uint64_t seed,
                                                       const std::function<bool()>& interrupted) {
  std::vector<FactorEdges> edges(problem.neighbours.size());
  EdgeForcing forcing(problem.neighbours, edges);
  for (const auto& [one, other] : problem.fixed_edges) forcing.fix(one, other);
  if (!forcing.propagate()) return std::nullopt;
  return CycleSearch(std::move(problem.neighbours), std::move(edges), seed, interrupted).run();
}

}  // namespace Atoll::tsp
