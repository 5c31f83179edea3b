// Black boxes, for a client that has a Session of its own.
#pragma once

#include "custom/trials/trial_loop.hpp"
#include "engine/checks.hpp"

namespace Atoll::custom {

inline constexpr Bounds kObjectives{1, 4};
inline constexpr Bounds kConstraints{0, 1000};

// Throws OptionError. It settles the device.
void check_black_box(const BlackBox& box, Options& options);

// Collective, after the check. It resolves the options in place. The last two are as for run_trials().
Minimum minimise(const BlackBox& box, Options& options, Session& session, Journal* journal = nullptr,
                 const std::function<void(const BlackBoxAnswer&)>& on_new_best = {});

}  // namespace Atoll::custom
