// Shares out a node's GPUs. Ranks may see different cards under the same numbers, so cards go by their UUIDs.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "kernels/common/gpu.hpp"

namespace Atoll {

using Cards = std::vector<gpu::Uuid>;

// For each rank of a node, its part of the cards that it sees. A rank for which none is left shares the one
// that is least used. Together they take at most `limit`, except that a rank that sees any card gets one.
std::vector<Cards> share_gpus(const std::vector<Cards>& visible, std::optional<int> limit);

// The devices that Torque's PBS_GPUFILE, with its lines of HOST-gpuN, gives this host. Empty if it has no
// line for the host.
std::vector<int> devices_in_gpu_file(std::string_view text, std::string_view host,
                                     const std::vector<gpu::Device>& devices);

}  // namespace Atoll
