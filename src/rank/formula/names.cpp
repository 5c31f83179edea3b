#include "rank/formula/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

bool is_digit(char letter) { return '0' <= letter && letter <= '9'; }

bool is_name_character(char letter) {
  return is_digit(letter) || letter == '_' || ('a' <= letter && letter <= 'z') ||
         ('A' <= letter && letter <= 'Z');
}

bool continues_a_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_name_character);
}

std::string variable_of(int feature, const std::vector<std::string>& feature_names) {
  if (feature_names.empty()) return fmt::format("f{}", feature);
  std::string name = feature_names[feature];
  std::erase_if(name, continues_a_character);
  // Lucene allows dots, which separate the parts of a field's name.
  std::ranges::replace_if(
      name, [](char letter) { return !is_name_character(letter) && letter != '.'; }, '_');
  return name.empty() || is_digit(name.front()) || name.front() == '.' ? "_" + name : name;
}

Names::Names(const Model& model) {
  const std::vector<std::string>& headings = model.feature_names;
  for (int id = model.first_id; id < model.width; ++id) {
    if (!headings.empty() && headings[id].empty()) continue;
    const std::string name = variable_of(id, headings);
    const auto [entry, is_new] = nodes_.try_emplace(name, Node{.kind = Node::Kind::kFeature, .index = id});
    if (is_new) continue;
    // Of several headings that are spelt alike, one that needs no respelling keeps the name.
    int& holder = entry->second.index;
    if (holder == kAmbiguous || headings[holder] != name) holder = headings[id] == name ? id : kAmbiguous;
  }
  for (int place = 0; place < std::ssize(model.parameters); ++place) {
    const std::string& name = model.parameters[place].name;
    const auto [entry, is_new] =
        nodes_.try_emplace(name, Node{.kind = Node::Kind::kParameter, .index = place});
    if (is_new) continue;
    throw InputError(fmt::format("the parameter {} has the name of {}; rename it", quote(name),
                                 entry->second.kind == Node::Kind::kFeature ? "a feature" : "another"));
  }
}

Node Names::resolve(std::string_view name) const {
  if (const auto found = nodes_.find(name); found != nodes_.end()) {
    if (found->second.index != kAmbiguous) return found->second;
    throw InputError(fmt::format("several columns are spelt {}; rename one of them", quote(name)));
  }
  if (name == "_score")
    throw InputError("'_score' is the engine's; log it as a column of the data, and use that column's name");
  std::vector<std::string> known;
  for (const auto& entry : nodes_) known.push_back(entry.first);
  throw InputError(fmt::format("{} is neither a feature nor a parameter{}", quote(name),
                               did_you_mean(close_match(name, known))));
}

}  // namespace Atoll::rank
