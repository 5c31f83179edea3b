#include "rank/alignment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "io/headings.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// Headings match as they do between data files.
void renumber_by_name(Model& model, const Dataset& data) {
  std::unordered_map<std::string, int> by_name;
  std::unordered_map<std::string, int> by_key;
  for (int id = 1; id < std::ssize(data.feature_names); ++id) {
    by_name.try_emplace(data.feature_names[id], id);
    by_key.try_emplace(heading_key(data.feature_names[id]), id);
  }
  std::vector<std::string> names(data.width);  // in the model's spelling, which a formula uses
  for (Term& term : model.terms) {
    const std::string& name = model.feature_names[term.feature];
    term.feature = by_name.contains(name) ? by_name[name] : by_key[heading_key(name)];
    if (term.feature == 0 || !names[term.feature].empty())
      throw InputError(fmt::format("it uses the feature {}, which the data lacks", quote(name)));
    names[term.feature] = name;
  }
  model.feature_names = std::move(names);
  model.width = data.width;
}

}  // namespace

Model align_to(Model model, const Dataset& data) {
  const bool is_fusion = model.kind == ModelKind::kFusion;
  if (is_fusion != (data.gain == Gain::kLinear))
    throw InputError(is_fusion ? "it fuses runs, and the data has features" : "it scores features, not runs");
  if (is_fusion) {
    const std::vector<int> places =
        match_runs(std::span(model.feature_names).subspan(1), std::span(data.feature_names).subspan(1));
    for (Term& term : model.terms) term.feature = places[term.feature - 1] + 1;
    model.feature_names = data.feature_names;
  } else if (!model.feature_names.empty() && !data.feature_names.empty()) {
    renumber_by_name(model, data);
  } else if (!model.terms.empty() && model.terms.back().feature >= data.width) {
    throw InputError(fmt::format("it uses feature {}, and the data's last is {}", model.terms.back().feature,
                                 data.width - 1));
  }
  std::ranges::sort(model.terms, {}, &Term::feature);
  return model;
}

std::vector<int> match_runs(std::span<const std::string> wanted, std::span<const std::string> given) {
  if (wanted.size() != given.size()) {
    throw InputError(fmt::format("{} runs are needed ({}), and {} given", wanted.size(),
                                 fmt::join(wanted, ", "),
                                 given.size() == 1 ? "1 is" : fmt::format("{} are", given.size())));
  }
  std::vector<int> unnamed;
  for (int place = 0; place < std::ssize(given); ++place) {
    if (std::ranges::count(wanted, given[place]) == 0) unnamed.push_back(place);
  }
  std::vector<int> places;
  auto next_unnamed = unnamed.begin();
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(given, name);
    places.push_back(found != given.end() ? static_cast<int>(found - given.begin()) : *next_unnamed++);
  }
  return places;
}

std::vector<std::string> notes_on_pairing(std::span<const std::string> wanted,
                                          std::span<const std::string> given) {
  const std::vector<int> places = match_runs(wanted, given);
  std::vector<std::string> notes;
  for (std::size_t run = 0; run < wanted.size(); ++run) {
    if (given[places[run]] != wanted[run])
      notes.push_back(
          fmt::format("the run {} is taken for {}", quote(given[places[run]]), quote(wanted[run])));
  }
  return notes;
}

}  // namespace Atoll::rank
