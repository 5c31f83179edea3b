#include "tsp/bound/held_karp.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "support/stopwatch.hpp"
#include "tsp/bound/nearest_edges.hpp"
#include "tsp/bound/spanning_trees.hpp"
#include "tsp/bound/sparse_graph.hpp"
#include "tsp/bound/step_rule.hpp"

namespace Atoll::tsp {
namespace bound {
namespace {

// A thousand steps come within about 0.01% of the Held-Karp value. Small instances can afford more, which
// helps to prove a tour optimal.
constexpr int kMinSteps = 1000;
constexpr int kMaxSteps = 4000;
constexpr int kAffordableNodeSteps = 1'000'000;

// The steps between two pricings are halved if the sparse graph overstated the bound by more than the
// tolerance, and doubled if not.
constexpr int kMinPricingInterval = 8;
constexpr int kMaxPricingInterval = 128;
constexpr double kPricingTolerance = 1e-3;

// The time that is kept for the last pricing, as a multiple of what the slowest one took.
constexpr double kPricingReserve = 2;

bool is_tour(const OneTree& tree) {
  return std::ranges::all_of(tree.excess, [](int excess) { return excess == 0; });
}

}  // namespace

class Ascent {
 public:
  // Without a number of steps, it takes as many as a bound needs.
  Ascent(const TourSpec& spec, int threads, double seconds, Observer& observer, std::optional<int> steps = {})
      : threads_(threads),
        seconds_(seconds),
        observer_(observer),
        relaxation_(spec),
        graph_(relaxation_),
        penalties_(relaxation_.zero_penalties()),
        steps_(steps.value_or(std::clamp(kAffordableNodeSteps / relaxation_.nodes(), kMinSteps, kMaxSteps))) {
    stopped_ = !prepare();
    began_ = watch_.seconds();
  }

  // Returns false once the ascent has ended.
  bool step() {
    if (progress_ >= 1 || must_stop()) return false;
    for (StepRule& rule : rules_) rule.step(one_tree_.excess, progress_, penalties_);
    const Edges& tree = graph_.minimum_tree(penalties_);
    relaxation_.complete(tree, penalties_, one_tree_);

    const double by_steps = static_cast<double>(++steps_taken_) / steps_;
    const double by_clock = fraction_of_time_since(began_);
    progress_ = std::max({progress_, by_steps, by_clock});
    // When time is short, pricing gets no more than half of it.
    const bool affordable = by_clock <= by_steps || since_pricing_.seconds() >= pricing_seconds_;
    const bool due = ++unpriced_steps_ >= pricing_interval_ && affordable;
    const bool found_tour = is_tour(one_tree_);
    if (!due && !found_tour && progress_ < 1) return true;

    const Cost estimate = one_tree_.bound;
    price(tree);
    if (found_tour && best_ >= estimate) progress_ = 1;  // that tour is optimal
    adapt_pricing_interval(estimate);
    unpriced_steps_ = 0;
    return true;
  }

  // In the metric's units, in which the cost of a tour is whole.
  Cost bound() const { return divide_up(best_, precision()); }
  Penalties penalties() const { return relaxation_.by_route_city(penalties_); }
  Cost precision() const { return relaxation_.precision(); }

 private:
  // Finds a first bound before anything else. Returns false if the work was abandoned.
  bool prepare() {
    const Edges tree = lightest_tree({});
    relaxation_.complete(tree, penalties_, one_tree_);
    best_ = one_tree_.bound;
    if (must_stop()) return false;
    const std::optional<Edges> nearest = nearest_edges(relaxation_, threads_, abandon_);
    if (!nearest) return false;
    graph_.add(*nearest);
    graph_.add(tree);
    if (must_stop()) return false;
    const Edges forest = spanning_forest(relaxation_, graph_.edges());
    rules_.emplace_back(relaxation_, clusters(relaxation_, forest, *nearest));
    rules_.emplace_back(relaxation_, subtrees(relaxation_, forest));
    return true;
  }

  // Replaces the 1-tree with the lightest over all edges, unless that is abandoned.
  void price(const Edges& guess) {
    const Edges tree = lightest_tree(guess);
    if (std::ssize(tree) < relaxation_.free_tree_edges()) return;
    relaxation_.complete(tree, penalties_, one_tree_);
    best_ = std::max(best_, one_tree_.bound);
    graph_.add(tree);
  }

  Edges lightest_tree(const Edges& guess) {
    since_pricing_.lap();
    Edges tree = relaxation_.kd_tree() != nullptr
                     ? spatial_tree(relaxation_, penalties_, guess, threads_, abandon_)
                     : matrix_tree(relaxation_, penalties_, abandon_);
    pricing_seconds_ = std::max(pricing_seconds_, since_pricing_.lap());
    return tree;
  }

  void adapt_pricing_interval(Cost estimate) {
    const auto overstated = static_cast<double>(estimate - one_tree_.bound);
    const bool lacks_edges = overstated > kPricingTolerance * std::abs(static_cast<double>(estimate));
    pricing_interval_ = std::clamp(lacks_edges ? pricing_interval_ / 2 : pricing_interval_ * 2,
                                   kMinPricingInterval, kMaxPricingInterval);
  }

  // How much has passed of the time for steps, which began at the given reading of the watch.
  double fraction_of_time_since(double began) const {
    const double available = seconds_ - began - kPricingReserve * pricing_seconds_;
    return available > 0 ? std::min((watch_.seconds() - began) / available, 1.0) : 1;
  }

  bool must_stop() {
    observer_.activity(activity_, progress_);
    stopped_ = stopped_ || watch_.seconds() >= seconds_ || observer_.cancelled();
    return stopped_;
  }

  const Stopwatch watch_;
  const int threads_;
  const double seconds_;
  Observer& observer_;
  const std::string activity_ = "computing a lower bound";
  const Abandon abandon_ = [this] { return must_stop(); };
  bool stopped_ = false;

  const Relaxation relaxation_;
  SparseGraph graph_;
  std::vector<StepRule> rules_;
  Penalties penalties_;
  OneTree one_tree_;  // for those penalties
  Cost best_ = 0;
  const int steps_;
  int steps_taken_ = 0;
  double began_ = 0;  // by the watch, the first step
  double progress_ = 0;

  int unpriced_steps_ = 0;
  int pricing_interval_ = kMinPricingInterval;
  double pricing_seconds_ = 0;  // what the slowest one took
  Stopwatch since_pricing_;
};

}  // namespace bound

PenaltyAscent::PenaltyAscent(const TourSpec& spec, int threads, int steps)
    : ascent_(std::make_unique<bound::Ascent>(spec, threads, std::numeric_limits<double>::infinity(),
                                              Observer::none(), steps)) {}
PenaltyAscent::~PenaltyAscent() = default;

bool PenaltyAscent::step() { return ascent_->step(); }
std::vector<Cost> PenaltyAscent::penalties() const { return ascent_->penalties(); }
Cost PenaltyAscent::precision() const { return ascent_->precision(); }

double held_karp_bound(const TourSpec& spec, int threads, std::optional<double> seconds, Observer& observer) {
  const double limit = seconds.value_or(std::numeric_limits<double>::infinity());
  bound::Ascent ascent(spec, threads, limit, observer);
  while (ascent.step()) {
  }
  Cost cost = ascent.bound();
  // In fixed point, each leg may have been rounded up by half a unit.
  if (!spec.instance().rounded) cost = std::max<Cost>(cost - divide_up(spec.instance().size, 2), 0);
  auto length = static_cast<double>(cost);
  if (static_cast<Cost>(length) > cost) length = std::nextafter(length, 0.0);
  return length / spec.metric().scale;  // which is a power of two
}

}  // namespace Atoll::tsp
