#include "rank/alignment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>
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

// As runs without names are called.
bool is_numbered(const std::string& name) {
  return name.starts_with("run ") && parse_integer(std::string_view(name).substr(4));
}

// As with "bm25" and "test_bm25".
bool is_part_of_other(const std::string& one, const std::string& other) {
  constexpr std::size_t kMinLetters = 3;
  const auto holds = [](const std::string& whole, const std::string& part) {
    return part.size() >= kMinLetters && to_upper(whole).find(to_upper(part)) != std::string::npos;
  };
  return holds(one, other) || holds(other, one);
}

class RunPairing {
 public:
  RunPairing(std::span<const std::string> wanted, std::span<const std::string> given)
      : wanted_(wanted), given_(given), places_(wanted.size(), kUnpaired), free_(given.size()) {
    std::iota(free_.begin(), free_.end(), 0);
  }

  // Pairs the runs that match each other and no other.
  void pair_where(const std::function<bool(const std::string&, const std::string&)>& match) {
    for (std::size_t run = 0; run < wanted_.size(); ++run) {
      const auto matches = [&](int place) { return match(wanted_[run], given_[place]); };
      if (places_[run] != kUnpaired || std::ranges::count_if(free_, matches) != 1) continue;
      const auto found = std::ranges::find_if(free_, matches);
      int rivals = 0;
      for (std::size_t other = 0; other < wanted_.size(); ++other)
        rivals +=
            other != run && places_[other] == kUnpaired && match(wanted_[other], given_[*found]) ? 1 : 0;
      if (rivals > 0) continue;
      places_[run] = *found;
      free_.erase(found);
    }
  }

  // Of the given runs.
  std::vector<std::string> unpaired() const {
    std::vector<std::string> names(free_.size());
    std::ranges::transform(free_, names.begin(), [&](int place) { return quote(given_[place]); });
    return names;
  }

  std::vector<int> with_rest_in_order() const {
    std::vector<int> places = places_;
    auto next = free_.begin();
    for (int& place : places) place = place == kUnpaired ? *next++ : place;
    return places;
  }

 private:
  static constexpr int kUnpaired = -1;

  std::span<const std::string> wanted_;
  std::span<const std::string> given_;
  std::vector<int> places_;  // by wanted run
  std::vector<int> free_;
};

}  // namespace

Model align_to(Model model, const Dataset& data, const DataChecks& checks) {
  const bool is_fusion = model.kind == ModelKind::kFusion;
  if (is_fusion != data.is_pool)
    throw InputError(is_fusion ? "it fuses runs, and the data has features" : "it scores features, not runs");
  if (is_fusion) {
    const std::vector<int> places = match_runs(std::span(model.feature_names).subspan(1),
                                               std::span(data.feature_names).subspan(1), checks);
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

std::vector<int> match_runs(std::span<const std::string> wanted, std::span<const std::string> given,
                            const DataChecks& checks) {
  if (wanted.size() != given.size()) {
    throw InputError(fmt::format("{} runs are needed ({}), and {} given", wanted.size(),
                                 fmt::join(wanted, ", "),
                                 given.size() == 1 ? "1 is" : fmt::format("{} are", given.size())));
  }
  RunPairing pairing(wanted, given);
  pairing.pair_where(std::equal_to());
  if (checks.enabled) pairing.pair_where(is_part_of_other);
  if (const std::vector<std::string> left = pairing.unpaired(); left.size() > 1 &&
                                                                !std::ranges::all_of(wanted, is_numbered) &&
                                                                !std::ranges::all_of(given, is_numbered)) {
    checks.refuse(
        "run-order", "",
        fmt::format("the runs {} would be paired in order with the model's ({}); give them those names",
                    fmt::join(left, ", "), fmt::join(wanted, ", ")));
  }
  return pairing.with_rest_in_order();
}

std::vector<std::string> notes_on_pairing(std::span<const std::string> wanted,
                                          std::span<const std::string> given) {
  const std::vector<int> places = match_runs(wanted, given, {{"run-order"}});
  std::vector<std::string> notes;
  for (std::size_t run = 0; run < wanted.size(); ++run) {
    if (given[places[run]] != wanted[run])
      notes.push_back(
          fmt::format("the run {} is taken for {}", quote(given[places[run]]), quote(wanted[run])));
  }
  return notes;
}

}  // namespace Atoll::rank
