#include "run/grace_period.hpp"

#include <atomic>

namespace Atoll {
namespace {

static_assert(std::atomic<bool>::is_always_lock_free);
std::atomic<bool> run_begun = false;
std::atomic<bool> grace_period_over = false;

}  // namespace

void mark_run_begun() { run_begun = true; }
bool has_run_begun() { return run_begun; }

void end_grace_period() { grace_period_over = true; }
bool is_grace_period_over() { return grace_period_over; }

}  // namespace Atoll
