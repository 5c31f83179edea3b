#include "rank/io/feature_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "io/input_file.hpp"
#include "rank/io/rows.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kMaxNamesFileBytes = std::size_t{64} << 20;

struct NamedFeature {
  std::int64_t id;
  std::string_view name;
  std::int64_t line;
};

std::vector<NamedFeature> parse_names(std::string_view text, int first_id) {
  std::vector<NamedFeature> features;
  std::int64_t id = first_id - 1;
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.next()) {
    std::string_view name = trim(*line);
    if (name.empty() || name.starts_with('#')) continue;
    const std::size_t gap = name.find_first_of(" \t:,;=");
    const std::optional<std::int64_t> given =
        gap == name.npos ? std::nullopt : parse_integer(name.substr(0, gap));
    if (given) name = trim(name.substr(gap + 1));
    id = given.value_or(std::min<std::int64_t>(id, kHighestFeatureId) + 1);
    features.push_back({id, name, lines.number()});
  }
  return features;
}

// Removes the types, if every name is followed by one of XGBoost's.
bool remove_types(std::vector<NamedFeature>& features) {
  constexpr std::array<std::string_view, 5> kTypes{"q", "i", "int", "float", "c"};
  const auto last_gap = [](const NamedFeature& feature) { return feature.name.find_last_of(" \t"); };
  const auto has_type = [&](const NamedFeature& feature) {
    return last_gap(feature) != std::string_view::npos &&
           std::ranges::count(kTypes, feature.name.substr(last_gap(feature) + 1)) > 0;
  };
  if (features.empty() || !std::ranges::all_of(features, has_type)) return false;
  for (NamedFeature& feature : features) feature.name = trim(feature.name.substr(0, last_gap(feature)));
  return true;
}

}  // namespace

std::vector<std::string> read_feature_names(const std::filesystem::path& path, const Model& model,
                                            const std::string& encoding) {
  const std::string text = read_text(path, encoding, kMaxNamesFileBytes);
  std::vector<NamedFeature> features = parse_names(text, model.first_id);
  // XGBoost counts from 0, and a table's features are counted from 1.
  const bool is_shifted = remove_types(features) && features.front().id == 0 && model.first_id == 1 &&
                          std::ssize(features) == model.width - 1;
  std::vector<std::string> names(model.width);
  std::unordered_set<std::string_view> seen;
  for (auto [id, name, line] : features) {
    if (id < 0 || id > kHighestFeatureId)
      throw InputError(path, line, fmt::format("there is no feature {}; number them as the data does", id));
    if (is_shifted) ++id;
    if (id >= model.width) continue;
    if (!names[id].empty() || !seen.insert(name).second) {
      throw InputError(
          path, line,
          fmt::format("feature {} or the name {} comes twice; give each feature one name of its own", id,
                      quote(name)));
    }
    names[id] = name;
  }
  for (const Term& term : model.terms) {
    if (!names[term.feature].empty()) continue;
    throw InputError(path, fmt::format("feature {} has no name; write one name a line, or lines of `id name`",
                                       term.feature));
  }
  return names;
}

}  // namespace Atoll::rank
