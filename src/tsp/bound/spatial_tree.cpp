// The minimum spanning tree over all edges between points, by Boruvka's algorithm over a k-d tree. A subtree
// is passed over if it lies in the searching component, or if its distance and its least penalty rule it out.
#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "tsp/bound/box_metric.hpp"
#include "tsp/bound/spanning_trees.hpp"

namespace Atoll::tsp::bound {
namespace {

constexpr int kMaxLeafCities = 8;
constexpr int kLeavesPerBlock = 512;  // a few milliseconds of work
constexpr int kMixed = -1;            // in place of the component of a subtree that has several

// Subtree 1 is the whole tree, and subtree k has the halves 2k and 2k + 1.
struct Subtree {
  geo::Box box;
  Range cities;
  Cost least_penalty = 0;
  int component = kMixed;
};

// The lightest known edge out of a component.
struct Exit {
  Cost weight = kForbidden / 2;  // above every edge between free nodes, and below every other
  int from = kNoCity;
  int to = kNoCity;
};

// What the searches of one round read.
struct Forest {
  const Relaxation& relaxation;
  const Penalties& penalties;
  std::vector<Subtree> subtrees;
  std::vector<int> components;  // by city
  std::vector<Exit> exits;      // by component

  int first_leaf() const { return static_cast<int>(subtrees.size() / 2); }
};

// Looks for lighter exits than the known ones, from all the cities of a leaf at once.
class ExitSearch {
 public:
  explicit ExitSearch(const Forest& forest) : forest_(forest), box_metric_(forest.relaxation.metric()) {}

  // Appends what it finds.
  void search(const Subtree& leaf, std::vector<Exit>& found) {
    leaf_ = &leaf;
    for (int city = leaf.cities.begin; city < leaf.cities.end; ++city) {
      const int component = forest_.components[city];
      Cost weight = forest_.exits[component].weight;
      // The last exit that was found often serves the next leaves too.
      if (!found.empty() && forest_.components[found.back().from] == component) weight = found.back().weight;
      exit_of(city) = {weight};
    }
    update_reach();
    visit(1);
    for (int city = leaf.cities.begin; city < leaf.cities.end; ++city) {
      if (exit_of(city).from != kNoCity) found.push_back(exit_of(city));
    }
  }

 private:
  Exit& exit_of(int city) { return exits_[city - leaf_->cities.begin]; }

  void update_reach() {
    reach_ = std::numeric_limits<Cost>::min();
    for (int city = leaf_->cities.begin; city < leaf_->cities.end; ++city) {
      reach_ = std::max(reach_, exit_of(city).weight - forest_.penalties[city]);
    }
  }

  // A lower bound on an edge's cost plus its penalty in the subtree.
  Cost least_weight(const geo::Box& from, int component, const Subtree& to) {
    if (component != kMixed && component == to.component) return std::numeric_limits<Cost>::max();
    return box_metric_.least_cost(from, to.box) * forest_.relaxation.precision() + to.least_penalty;
  }

  void visit(int subtree) {
    if (subtree >= forest_.first_leaf()) return scan(forest_.subtrees[subtree]);
    const int first = 2 * subtree;
    const std::array<Cost, 2> least{least_weight(leaf_->box, leaf_->component, forest_.subtrees[first]),
                                    least_weight(leaf_->box, leaf_->component, forest_.subtrees[first + 1])};
    const int nearer = int{least[1] < least[0]};
    if (least[nearer] < reach_) visit(first + nearer);
    if (least[1 - nearer] < reach_) visit(first + 1 - nearer);
  }

  void scan(const Subtree& other) {
    for (int city = leaf_->cities.begin; city < leaf_->cities.end; ++city) {
      const int component = forest_.components[city];
      const geo::Position& position = forest_.relaxation.kd_tree()->sites()[city].position;
      const Cost reach = exit_of(city).weight - forest_.penalties[city];
      if (least_weight({position, position}, component, other) >= reach) continue;
      for (int to = other.cities.begin; to < other.cities.end; ++to) {
        if (forest_.components[to] == component) continue;
        const Cost weight = weight_of(forest_.relaxation.edge(city, to), forest_.penalties);
        if (weight < exit_of(city).weight) record({weight, city, to});
      }
    }
  }

  void record(const Exit& exit) {
    for (int city = leaf_->cities.begin; city < leaf_->cities.end; ++city) {
      if (forest_.components[city] == forest_.components[exit.from]) exit_of(city) = {exit.weight};
    }
    exit_of(exit.from) = exit;
    update_reach();
  }

  const Forest& forest_;
  BoxMetric box_metric_;
  const Subtree* leaf_ = nullptr;
  std::array<Exit, kMaxLeafCities> exits_;  // by city of the leaf; `from` is set only in a new one
  Cost reach_ = 0;                          // no subtree with this least weight improves any of them
};

void enclose(Subtree& subtree, const geo::Box& box, Cost penalty) {
  for (int axis = 0; axis < 3; ++axis) {
    subtree.box.low[axis] = std::min(subtree.box.low[axis], box.low[axis]);
    subtree.box.high[axis] = std::max(subtree.box.high[axis], box.high[axis]);
  }
  subtree.least_penalty = std::min(subtree.least_penalty, penalty);
}

// The cities are in the order of a k-d tree, so halving their range halves their box.
std::vector<Subtree> make_subtrees(const std::vector<geo::KdTree::Site>& sites, const Penalties& penalties) {
  const int leaves = static_cast<int>(std::bit_ceil(divide_up<std::size_t>(sites.size(), kMaxLeafCities)));
  std::vector<Subtree> subtrees(2 * std::size_t(leaves));
  subtrees[1].cities = {0, static_cast<int>(sites.size())};
  for (int k = 1; k < leaves; ++k) {
    const auto [begin, end] = subtrees[k].cities;
    subtrees[2 * k].cities = {begin, (begin + end) / 2};
    subtrees[2 * k + 1].cities = {(begin + end) / 2, end};
  }
  for (int k = 2 * leaves - 1; k >= 1; --k) {
    Subtree& subtree = subtrees[k];
    const auto [begin, end] = subtree.cities;
    subtree.box = {sites[begin].position, sites[begin].position};
    subtree.least_penalty = penalties[begin];
    if (k < leaves) {
      for (const int half : {2 * k, 2 * k + 1})
        enclose(subtree, subtrees[half].box, subtrees[half].least_penalty);
    } else {
      for (int city = begin; city < end; ++city)
        enclose(subtree, {sites[city].position, sites[city].position}, penalties[city]);
    }
  }
  return subtrees;
}

void label_components(Forest& forest, DisjointSets& sets) {
  for (int city = 0; city < std::ssize(forest.components); ++city) forest.components[city] = sets.find(city);
  for (int k = 2 * forest.first_leaf() - 1; k >= 1; --k) {
    Subtree& subtree = forest.subtrees[k];
    const int first = forest.components[subtree.cities.begin];
    const bool uniform =
        k < forest.first_leaf()
            ? forest.subtrees[2 * k].component == first && forest.subtrees[2 * k + 1].component == first
            : std::count(forest.components.begin() + subtree.cities.begin,
                         forest.components.begin() + subtree.cities.end, first) == subtree.cities.size();
    subtree.component = uniform ? first : kMixed;
  }
}

void offer(Forest& forest, const Exit& exit) {
  const int component = forest.components[exit.from];
  if (exit.weight < forest.exits[component].weight && component != forest.components[exit.to]) {
    forest.exits[component] = exit;
  }
}

// Gives every component its lightest exit. Returns false if that was abandoned.
bool find_exits(Forest& forest, const Edges& guess, int threads, const Abandon& abandon) {
  forest.exits.assign(forest.components.size(), {});
  for (const CostedEdge& edge : guess) {
    const Cost weight = weight_of(edge, forest.penalties);
    offer(forest, {weight, edge.from, edge.to});
    offer(forest, {weight, edge.to, edge.from});
  }
  const int leaves = forest.first_leaf();
  const auto find = [&](Range block, std::vector<Exit>& found) {
    ExitSearch search(forest);
    for (int leaf = block.begin; leaf < block.end; ++leaf)
      search.search(forest.subtrees[leaves + leaf], found);
  };
  const auto found = collect_by_block<Exit>(leaves, kLeavesPerBlock, threads, abandon, find);
  if (!found) return false;
  for (const Exit& exit : *found) offer(forest, exit);
  return true;
}

}  // namespace

Edges spatial_tree(const Relaxation& relaxation, const Penalties& penalties, const Edges& guess, int threads,
                   const Abandon& abandon) {
  Forest forest{relaxation,
                penalties,
                make_subtrees(relaxation.kd_tree()->sites(), penalties),
                std::vector<int>(relaxation.cities()),
                {}};
  DisjointSets sets = relaxation.fixed_paths();
  Edges tree;
  while (std::ssize(tree) < relaxation.free_tree_edges()) {
    label_components(forest, sets);
    if (!find_exits(forest, guess, threads, abandon)) break;
    // Exits can form a cycle only if they all weigh the same, and then it does not matter which is left out.
    for (const Exit& exit : forest.exits) {
      if (exit.from != kNoCity && sets.unite(exit.from, exit.to))
        tree.push_back(relaxation.edge(exit.from, exit.to));
    }
  }
  return tree;
}

}  // namespace Atoll::tsp::bound
