#include "tsp/lower_bound.hpp"

#include <algorithm>
#include <utility>

#include "tsp/bound/held_karp.hpp"
#include "tsp/itinerary.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {
namespace {

// How long a cancellation may go unnoticed.
constexpr double kBoundPollSeconds = 0.1;
// Real lengths are printed to ten digits, and a bound on them gives up a few more to rounding.
constexpr double kRealLengthTolerance = 1e-9;

// The root rank computes the bound. Meanwhile all ranks meet at intervals, so that a stop on any of them ends
// it.
class BoundObserver : public Observer {
 public:
  explicit BoundObserver(Session& session) : session_(session) {}

  void activity(const std::string& what, std::optional<double> fraction) override {
    session_.observer().activity(what, fraction);
  }

  bool cancelled() override {
    if (!polled_ || since_poll_.seconds() >= kBoundPollSeconds) poll(false);
    return cancelled_;
  }

  // Collective. Returns once the root rank has called it.
  void finish() {
    while (!poll(true)) {
    }
  }

 private:
  struct Status {
    bool finished;
    bool cancelled;
  };

  // Collective. Returns whether the root rank has finished.
  bool poll(bool finished) {
    const std::vector<Status> by_rank =
        session_.communicator().all_gather_values(Status{finished, session_.interrupts_preparation()});
    cancelled_ = cancelled_ || std::ranges::any_of(by_rank, &Status::cancelled);
    polled_ = true;
    since_poll_.lap();
    return by_rank.front().finished;
  }

  Session& session_;

  bool polled_ = false;
  bool cancelled_ = false;
  Stopwatch since_poll_;
};

std::optional<double> seconds_for_bound(const StopConditions& stop, double share) {
  std::optional<double> seconds = stop.seconds;
  if (stop.walltime) seconds = std::min(*stop.walltime, seconds.value_or(*stop.walltime));
  if (seconds) *seconds *= share;
  return seconds;
}

double compute_bound(const TourSpec& spec, int threads, std::optional<double> seconds, Observer& observer) {
  const Stopwatch watch;
  if (std::optional<Tour> optimal = trivial_tour(spec))
    return static_cast<double>(Itinerary(spec, std::move(*optimal)).length());
  if (seconds) *seconds -= watch.seconds();
  return held_karp_bound(spec, threads, seconds, observer);
}

}  // namespace

CommonOptions options_for_bound(CommonOptions options) {
  options.device = DeviceKind::kCpu;
  options.gpus.clear();
  options.gpus_per_node.reset();
  return options;
}

double lower_bound(const TourSpec& spec, const StopConditions& stop, double share, Session& session) {
  Communicator& ranks = session.communicator();
  BoundObserver observer(session);
  const double bound = ranks.is_root() ? compute_bound(spec, session.placement().threads,
                                                       seconds_for_bound(stop, share), observer)
                                       : 0;
  observer.finish();
  return ranks.all_gather_values(bound).front();
}

std::optional<double> optimality_gap(const TourSpec& spec, double length, double bound) {
  const double tolerance = spec.instance().rounded ? 0 : kRealLengthTolerance;
  if (length <= bound * (1 + tolerance)) return 0;
  return bound > 0 ? std::optional(length / bound - 1) : std::nullopt;
}

}  // namespace Atoll::tsp
