#include "app/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace Atoll {
namespace {

constexpr double kAny = std::numeric_limits<double>::infinity();
constexpr double kMaxIndividuals = 1 << 28;
constexpr double kMaxIslands = 1 << 20;
constexpr double kMaxGenerations = 4e9;  // random streams count them in 32 bits

std::vector<Key> common_keys() {
  using enum Type;
  using enum Role;
  // clang-format off
  return {
      {"problem", kText, "", "What to solve. `custom` belongs to programs built on the library.", 0, 0,
       {"tsp", "rank", "custom"}},
      {"seed", kInteger, "1", "Decides every random choice."},
      {"device", kText, "auto", "Where to run. `gpu` is an error without one.", 0, 0, {"gpu", "cpu"}, kLocal},
      {"gpus", kIntegerList, "auto", "Each rank's devices, one worker each; `[0,0]` puts two on one card. "
       "Auto: the node's GPUs, shared out among its ranks.", 0, 1023, {}, kLocal},
      {"threads", kInteger, "auto", "Threads per rank. Auto: the rank's share of the cores.", 1, 1024, {}, kLocal},
      {"output", kPath, "auto", "The run's folder. Auto: a new one under `runs/`.", 0, 0, {}, kLocal},
      {"ga.population", kInteger, "auto", "Individuals in all. Auto: from the problem's size, the GPU workers "
       "and `stop.seconds`.", 2, kMaxIndividuals},
      {"ga.crossover", kText, "auto", "Tours: `eax` (auto) or `order`. Weights: `blend` (auto) or `uniform`.",
       0, 0, {"eax", "order", "blend", "uniform"}},
      {"ga.selection", kText, "tournament", "How parents are picked; roulette weights them by fitness. "
       "EAX pairs everyone instead.", 0, 0, {"tournament", "roulette"}},
      {"ga.tournament", kInteger, "auto", "Contestants in a tournament.", 1, 1024},
      {"ga.elites", kInteger, "2", "The best of each island that pass unchanged to the next generation.", 0,
       kMaxIndividuals},
      {"ga.crossover_rate", kReal, "auto", "The chance that a child has two parents.", 0, 1},
      {"ga.mutation_rate", kReal, "auto", "The chance that a tour is inverted, or that a weight is moved.", 0, 1},
      {"islands.count", kInteger, "auto", "Auto: one per GPU worker, or per rank without GPUs. For EAX, one "
       "that spans them all.", 1, kMaxIslands},
      {"islands.topology", kText, "ring", "Who sends migrants to whom.", 0, 0, {"ring", "full", "random"}},
      {"islands.interval", kInteger, "50", "Generations between migrations.", 1, kMaxGenerations},
      {"islands.migrants", kInteger, "2", "How many individuals each island takes in, up to half of it.", 0,
       kMaxIndividuals},
      {"stop.generations", kInteger, "", "Finish after this generation.", 0, kMaxGenerations, {}, kStop},
      {"stop.seconds", kDuration, "", "Finish after this long, loading included, counted across resumes.", 0,
       kAny, {}, kStop},
      {"stop.target", kReal, "", "Finish at this tour length or fitness.", -kAny, kAny, {}, kStop},
      {"stop.stall", kInteger, "auto", "Finish after this many generations without a new best. Auto: only in "
       "runs that nothing else would end.", 1, kMaxGenerations, {}, kStop},
      {"stop.walltime", kDuration, "", "This job's allowance. The run saves and exits 75 ahead of it.", 0, kAny,
       {}, kLocal},
      {"checkpoint.seconds", kDuration, "300", "Time between checkpoints.", 0, kAny, {}, kStop},
      {"custom.file", kPath, "", "The data of a program built on the library.", 0, 0, {}, kData},
  };
  // clang-format on
}

std::string range_of(const Key& key) {
  if (std::isinf(key.least)) return "";
  if (std::isinf(key.most)) return fmt::format(" from {:.12g}", key.least);
  return fmt::format(" from {:.12g} to {:.12g}", key.least, key.most);
}

}  // namespace

const std::vector<Key>& all_keys() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> table = common_keys();
    for (const std::vector<Key>& more : {tsp_keys(), rank_keys()}) {
      table.insert(table.end(), more.begin(), more.end());
    }
    return table;
  }();
  return keys;
}

const Key* find_key(std::string_view name) {
  const auto found = std::ranges::find(all_keys(), name, &Key::name);
  return found == all_keys().end() ? nullptr : &*found;
}

std::string accepted_values(const Key& key) {
  switch (key.type) {
    case Type::kInteger:
      return "an integer" + range_of(key);
    case Type::kReal:
      return "a number" + range_of(key);
    case Type::kDuration:
      return "seconds or HH:MM:SS";
    case Type::kPath:
      return "a path";
    case Type::kIntegerList:
      return "a list of integers" + range_of(key);
    case Type::kText:
      break;
  }
  return key.choices.empty() ? "text" : fmt::format("one of {}", fmt::join(key.choices, ", "));
}

std::string keys_as_text() {
  std::string text;
  for (const Key& key : all_keys()) {
    text += fmt::format("  {:<22}{}{}\n{:24}{}\n", key.name, accepted_values(key),
                        key.fallback.empty() ? "" : "; default " + key.fallback, "", key.help);
  }
  std::erase(text, '`');
  return text;
}

std::string keys_as_markdown() {
  std::string text =
      "# Config keys\n\n`atoll keys --markdown` writes this page. "
      "[configuration.md](configuration.md) says how keys are set.\n\n"
      "| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |\n";
  for (const Key& key : all_keys()) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, accepted_values(key), key.fallback, key.help);
  }
  return text;
}

}  // namespace Atoll
