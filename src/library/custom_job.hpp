#pragma once

#include <memory>

#include "app/job.hpp"
#include "library/atoll.hpp"

namespace Atoll {

// Throws InputError when the definition or the config makes no sense.
std::unique_ptr<Job> make_custom_job(const JobSetting& setting, const Definition& definition);

}  // namespace Atoll
