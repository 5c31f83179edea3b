#include "tsp/regions/pass.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "tsp/instance.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kMinRegionCities = 16;

struct NamedSolver {
  std::string_view name;
  PassSolver solver;
};
constexpr std::array<NamedSolver, 3> kSolvers{{{"lk", PassSolver::kLinKernighan},
                                               {"hk", PassSolver::kPenalisedLinKernighan},
                                               {"eax", PassSolver::kEax}}};

int number_in_pass(std::string_view text, const char* what, int min, int max) {
  const std::optional<std::int64_t> number = parse_integer(text);
  if (number && min <= *number && *number <= max) return static_cast<int>(*number);
  throw InputError(
      fmt::format("{} cannot be {}; give an integer from {} to {}", what, quote(text), min, max));
}

// Removes and returns what follows the mark, if the text has it.
std::optional<std::string_view> take_suffix(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view suffix = text.substr(at + 1);
  text = text.substr(0, at);
  return suffix;
}

Pass parse_pass(std::string_view text) {
  const std::optional<std::string_view> done = take_suffix(text, '@');
  const std::optional<std::string_view> coarseness = take_suffix(text, '/');
  const std::vector<std::string_view> fields = split(text, ':');
  const auto solver =
      fields.size() == 3 ? std::ranges::find(kSolvers, fields[0], &NamedSolver::name) : kSolvers.end();
  if (solver == kSolvers.end())
    throw InputError("write lk:CITIES:KICKS, hk:all:KICKS or eax:CITIES:POPULATION");

  Pass pass{solver->solver};
  if (fields[1] != "all")
    pass.cities = number_in_pass(fields[1], "the cities", kMinRegionCities, geo::kMaxPlaces);
  pass.effort = pass.solver == PassSolver::kEax
                    ? number_in_pass(fields[2], "the population", 2, Pass::kMaxEffort)
                    : number_in_pass(fields[2], "the kicks", 0, Pass::kMaxEffort);
  if (pass.solver == PassSolver::kPenalisedLinKernighan && !pass.is_whole())
    throw InputError("the cities must be `all`");
  if (coarseness && pass.is_whole()) throw InputError("a coarse pass needs a number of cities");
  if (coarseness) pass.coarseness = number_in_pass(*coarseness, "the coarseness", 1, geo::kMaxPlaces);
  if (!done) return pass;
  for (const std::string_view count : split(*done, '.'))
    pass.done.push_back(number_in_pass(count, "a count after @", 0, std::numeric_limits<int>::max()));
  if (pass.done.empty()) throw InputError("give a count after @");
  return pass;
}

std::string pass_text(const Pass& pass) {
  std::string text =
      fmt::format("{}:{}:{}", std::ranges::find(kSolvers, pass.solver, &NamedSolver::solver)->name,
                  pass.is_whole() ? "all" : std::to_string(pass.cities), pass.effort);
  if (pass.coarseness > 1) text += fmt::format("/{}", pass.coarseness);
  if (!pass.done.empty()) text += fmt::format("@{}", fmt::join(pass.done, "."));
  return text;
}

}  // namespace

Schedule parse_schedule(std::string_view text) {
  Schedule schedule;
  if (trim(text).empty()) return schedule;
  for (const std::string_view pass : split(text, ',')) {
    try {
      schedule.push_back(parse_pass(trim(pass)));
    } catch (const InputError& error) {
      throw InputError(fmt::format("in the pass {}, {}", quote(trim(pass)), error.what()));
    }
  }
  return schedule;
}

std::string to_string(const Schedule& schedule) {
  std::string text;
  for (const Pass& pass : schedule) text += (text.empty() ? "" : ",") + pass_text(pass);
  return text;
}

}  // namespace Atoll::tsp
