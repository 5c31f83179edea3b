#include "app/job.hpp"

namespace Atoll {

std::unique_ptr<Job> make_tsp_job(const JobSetting& /*setting*/) {
  throw RunError("this problem is not built yet");
}

}  // namespace Atoll
