// Self-contained HTML pages about runs. A problem's captions and cards go into a frame that all share.
#pragma once

#include "app/run/run_record.hpp"

namespace Atoll {

// These throw InputError, naming the file, when one is not what a run writes. `cards` are as in Output.
std::string run_report(const RunRecord& run, std::optional<std::string> cards = {});
std::string comparison_report(const std::vector<RunRecord>& runs);

}  // namespace Atoll
