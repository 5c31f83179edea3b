// A run's options and their defaults. Each has the name and the meaning of a config key:
// options.ga.population is ga.population, and docs/keys.md describes them all. An empty std::optional leaves
// the value to the run, or for a stop condition, leaves it out. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/device_kind.hpp"
#include "engine/settings.hpp"
#include "rank/empty_queries.hpp"
#include "rank/model.hpp"
#include "support/errors.hpp"

namespace Atoll {

struct GaOptions {
  std::optional<int> population;
  std::optional<Crossover> crossover;
  Selection selection = Selection::kTournament;
  std::optional<int> tournament;
  int elites = 2;
  std::optional<double> crossover_rate;
  std::optional<double> mutation_rate;
};

struct IslandOptions {
  std::optional<int> count;
  Topology topology = Topology::kRing;
  std::int64_t interval = 50;
  int migrants = 2;
};

enum class RouteKind { kClosed, kOpen };
enum class TspMethod { kWhole, kRegions };

// Cities count from 0.
struct TspOptions {
  RouteKind route = RouteKind::kClosed;
  std::optional<int> start;
  std::optional<int> end;
  std::vector<int> initial;  // a tour to start from, unless it is empty
  std::optional<int> children;
  std::optional<double> adoption;
  std::optional<TspMethod> method = {};
  std::optional<std::string> passes = {};
  std::optional<bool> merge = {};
  std::optional<bool> bound = {};
};

struct BatchOptions {
  std::optional<int> seeds;
};

enum class RankStart { kRidge, kRandom };
enum class ChooseOn { kValid, kTrain };

struct RankOptions {
  rank::ModelKind model = rank::ModelKind::kLinear;
  std::string fitness = "ndcg@10";
  rank::EmptyQueries empty_queries = rank::EmptyQueries::kZero;
  RankStart start = RankStart::kRidge;
  std::optional<ChooseOn> choose;
  double holdout = 0.2;
  std::optional<std::int64_t> patience;
  double ridge = 1;
  double step = 0.5;
  std::optional<int> step_lengths;
  std::optional<double> pull;
  std::optional<double> shrink;
  std::optional<int> pieces = {};
  std::optional<std::string> formula = {};
  std::vector<rank::Parameter> parameters = {};
  std::vector<std::string> increasing = {};  // features, by name or id
  std::vector<std::string> decreasing = {};
  std::optional<int> max_features = {};
  std::optional<int> folds = {};
};

enum class FusionMethod { kMinMax, kReciprocalRank };

struct FusionOptions {
  FusionMethod method = FusionMethod::kMinMax;
  std::optional<int> rank_constant;
};

struct Options {
  std::int64_t seed = 1;
  std::optional<DeviceKind> device;
  std::vector<int> gpus;
  std::optional<int> threads;
  GaOptions ga;
  IslandOptions islands;
  StopConditions stop;
  TspOptions tsp;           // read for tours and batches only
  BatchOptions batch;       // for batches only
  RankOptions rank;         // for rankers; fusion reads fitness, empty_queries and folds
  FusionOptions fuse = {};  // for fusion only
  std::optional<int> gpus_per_node = {};
};

// An option that is out of range, or contradicts another option or the data.
class OptionError : public InputError {
 public:
  OptionError(const std::string& option, const std::string& complaint)
      : InputError(option + kSeparator + complaint), name_length_(option.size()) {}

  // As in "ga.population".
  std::string option() const { return {what(), name_length_}; }
  std::string complaint() const { return what() + name_length_ + std::char_traits<char>::length(kSeparator); }

 private:
  static constexpr const char* kSeparator = ": ";
  std::size_t name_length_;
};

}  // namespace Atoll
