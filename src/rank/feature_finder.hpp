// A feature that an option gives by its heading, its name in a formula or its id.
#pragma once

#include <map>

#include "rank/formula/names.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {

class FeatureFinder {
 public:
  explicit FeatureFinder(const Dataset& data) {
    for (int id = data.first_id; id < data.width; ++id) {
      const std::string variable = variable_of(id, data.feature_names);
      names_.push_back(data.feature_names.empty() ? variable : data.feature_names[id]);
      ids_.insert({{std::to_string(id), id}, {variable, id}});
      ids_[names_.back()] = id;
    }
  }

  // Throws OptionError.
  int id_of(const char* option, const std::string& name) const {
    if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
    throw OptionError(option, "there is no feature " + quote(name) + did_you_mean(close_match(name, names_)));
  }

 private:
  std::vector<std::string> names_;
  std::map<std::string, int> ids_;
};

}  // namespace Atoll::rank
