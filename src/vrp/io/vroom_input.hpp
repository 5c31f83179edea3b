// Reads VROOM's input. Whatever Atoll would not honour is refused by its name.
#pragma once

#include "vrp/io/labelled_day.hpp"

namespace Atoll::vrp {

// Without matrices it needs a speed, in kilometres an hour. Throws InputError.
LabelledDay parse_vroom(std::string_view text, std::optional<double> speed, const DataChecks& checks);

}  // namespace Atoll::vrp
