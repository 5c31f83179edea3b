// The table [rank.parameters], whose keys are the user's own: rank.parameters.NAME.min, .max, .start and
// .log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rank/model.hpp"

namespace Atoll {

inline const std::string kParametersKey = "rank.parameters";

// For a key in the table, that of its parameter: "rank.parameters.a" for "rank.parameters.a.min". Else empty.
std::string parameter_key_of(const std::string& key);

// Sets one member of a parameter, which is appended if it is new. Throws InputError.
void set_parameter_member(std::vector<rank::Parameter>& parameters, const std::string& key,
                          std::string_view text);

}  // namespace Atoll
