// What the names in a formula stand for.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "rank/formula/expression.hpp"
#include "rank/model.hpp"

namespace Atoll::rank {

// Letters, digits and underscores, but no digit first.
bool is_identifier(std::string_view name);

// How a formula spells a feature: by its heading, with an underscore for each character that a name cannot
// hold, or as f1, f2 and so on if there are no headings.
std::string variable_of(int feature, const std::vector<std::string>& feature_names);

class Names {
 public:
  // Takes the features from the model's description of its training data. Throws InputError if a parameter
  // has the name of a feature or of another parameter.
  explicit Names(const Model& model);

  // A node for the feature or the parameter. Throws InputError, with the nearest name, if there is none.
  Node resolve(std::string_view name) const;

 private:
  static constexpr int kAmbiguous = -1;

  std::map<std::string, Node, std::less<>> nodes_;
};

}  // namespace Atoll::rank
