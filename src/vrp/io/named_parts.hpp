// The instances of neural solvers, whose lines and NumPy archives name their parts.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "vrp/instance.hpp"

namespace Atoll::vrp {

struct LabelledInstance {
  Instance instance;
  Routes reference;  // the solution that came with it, if any
};

// Numbers by the name that their source gives them.
using NamedParts = std::map<std::string, std::vector<double>>;

// Whether it holds more than separators.
bool has_items(std::string_view line);
// Whether it begins with the name of a part, and has more of them among its numbers.
bool is_instance_line(std::string_view line);

// Whether it names a part that no batch of tours has, such as the demands.
bool is_part_of_fleets_only(std::string_view name);

// These throw InputError. A part that Atoll would not honour is refused by its name.
NamedParts parse_parts(std::string_view line);
LabelledInstance instance_from_parts(const NamedParts& parts);

}  // namespace Atoll::vrp
