#include "cluster/gpu_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <limits>
#include <numeric>
#include <set>

#include "cluster/gpu_sharing.hpp"
#include "cluster/launcher.hpp"
#include "cluster/threads.hpp"

namespace Atoll {
namespace {

// The lowest rank's text that is not empty.
std::string first_text(Communicator& communicator, const std::string& mine) {
  for (const Bytes& text : communicator.all_gather(bytes_of(mine))) {
    if (!text.empty()) return {reinterpret_cast<const char*>(text.data()), text.size()};
  }
  return {};
}

// Only the job's first node has it.
std::string read_gpu_file() {
  const char* const path = std::getenv("PBS_GPUFILE");
  if (path == nullptr) return {};
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// The option that rules out a run on the CPU, or null.
const char* insisting_option(const PlacementRequest& request) {
  if (request.device == DeviceKind::kGpu) return "device=gpu";
  if (!request.gpus.empty()) return "gpus";
  return request.gpus_per_node ? "gpus_per_node" : nullptr;
}

class GpuChooser {
 public:
  GpuChooser(Communicator& communicator, const PlacementRequest& request, const GpuRuntime& runtime)
      : communicator_(communicator),
        request_(request),
        runtime_(runtime),
        devices_(runtime.survey().devices),
        nodes_(communicator.all_gather_values(communicator.node())) {}

  GpuChoice choose() {
    const std::vector<int> gpus = request_.gpus.empty() ? open_share() : open_named();
    // All ranks use the same kind of device, so that they agree exactly.
    const std::string lack = first_text(communicator_, gpus.empty() ? why_none() : "");
    if (!lack.empty()) {
      if (const char* const option = insisting_option(request_))
        throw InputError(
            fmt::format("{} asks for a GPU, but {}; run on a GPU node or set device=cpu", option, lack));
      return {{}, 0, lack};
    }
    const char* const option = insisting_option(request_);
    GpuChoice choice{gpus, std::numeric_limits<std::size_t>::max(), option ? option : "a GPU was found"};
    Cards workers;
    for (const Cards& cards : gather_on_node(gpus)) workers.insert(workers.end(), cards.begin(), cards.end());
    for (const int index : gpus) {
      const gpu::Device& device = devices_[index];
      choice.memory = std::min(choice.memory, device.memory / std::ranges::count(workers, device.uuid));
    }
    const std::string warning =
        first_text(communicator_, warning_for(std::set(workers.begin(), workers.end()).size()));
    if (!warning.empty()) choice.warnings.push_back(warning);
    return choice;
  }

 private:
  // Collective. The cards that each rank of this node names.
  std::vector<Cards> gather_on_node(const std::vector<int>& indices) {
    Cards mine;
    for (const int index : indices) mine.push_back(devices_[index].uuid);
    const std::vector<Bytes> by_rank = communicator_.all_gather(bytes_of(mine));
    std::vector<Cards> node;
    for (std::size_t rank = 0; rank < by_rank.size(); ++rank) {
      if (nodes_[rank] == communicator_.node()) node.push_back(from_bytes<gpu::Uuid>(by_rank[rank]));
    }
    return node;
  }

  // Collective. Where CUDA_VISIBLE_DEVICES is set, it has done the same already, and renumbered the cards.
  std::vector<int> allocated_devices() {
    const std::string gpu_file = first_text(communicator_, read_gpu_file());
    std::vector<int> indices(devices_.size());
    std::iota(indices.begin(), indices.end(), 0);
    if (std::getenv("CUDA_VISIBLE_DEVICES") != nullptr) return indices;
    const std::vector<int> listed = devices_in_gpu_file(gpu_file, host_name(), devices_);
    return listed.empty() ? indices : listed;
  }

  // Returns those that cannot be used.
  std::vector<int> open(const std::vector<int>& indices) {
    if (indices.empty()) return {};
    std::vector<std::string> faults(indices.size());
    in_parallel(static_cast<int>(indices.size()),
                [&](int worker) { faults[worker] = runtime_.open(indices[worker]); });
    std::vector<int> failed;
    for (std::size_t worker = 0; worker < indices.size(); ++worker) {
      if (faults[worker].empty()) continue;
      failed.push_back(indices[worker]);
      faults_.insert(
          fmt::format("GPU {} ({}) {}", indices[worker], devices_[indices[worker]].name, faults[worker]));
    }
    return failed;
  }

  // Collective. The candidates that no other rank has opened, or all of them if that leaves none.
  std::vector<int> within_reach(const std::vector<int>& opened) {
    const std::vector<Cards> by_rank = gather_on_node(opened);
    std::vector<int> indices = candidates_;
    std::erase_if(indices, [&](int index) {
      const auto has_it = [&](const Cards& cards) {
        return std::ranges::count(cards, devices_[index].uuid) > 0;
      };
      return std::ranges::count(opened, index) == 0 && std::ranges::any_of(by_rank, has_it);
    });
    return indices.empty() ? candidates_ : indices;
  }

  // Collective. Only opening a card shows whether it can be used, and that takes memory from its other users
  // or locks them out. So a rank opens just its share and keeps it, and the rest is shared out again if any
  // fails. Where ranks compete, each opens one card before any opens a second.
  std::vector<int> open_share() {
    candidates_ = allocated_devices();
    const auto rank_on_node =
        std::count(nodes_.begin(), nodes_.begin() + communicator_.rank(), communicator_.node());
    bool takes_one = std::ranges::count(nodes_, communicator_.node()) > 1;
    std::vector<int> opened;
    while (true) {
      std::vector<int> share = within_reach(opened);
      const Cards mine = share_gpus(gather_on_node(share), request_.gpus_per_node)[rank_on_node];
      std::erase_if(share, [&](int index) { return std::ranges::count(mine, devices_[index].uuid) == 0; });
      const bool is_partial = takes_one && share.size() > 1;
      if (is_partial) share = {opened.empty() ? share.front() : opened.front()};
      const std::vector<int> failed = open(share);
      for (const int index : failed) {
        std::erase(candidates_, index);
        std::erase(share, index);
      }
      opened = share;
      if (!communicator_.any(!failed.empty())) takes_one = false;
      if (!communicator_.any(!failed.empty() || is_partial)) return opened;
    }
  }

  std::vector<int> open_named() {
    if (devices_.empty()) return {};
    if (const int last = std::ranges::max(request_.gpus); last >= std::ssize(devices_)) {
      throw InputError(fmt::format("gpus names device {}, but only 0 to {} are visible; see `atoll doctor`",
                                   last, devices_.size() - 1));
    }
    return open(request_.gpus).empty() ? request_.gpus : std::vector<int>();
  }

  std::string with_rank(const std::string& text) const {
    return communicator_.is_root() ? text : fmt::format("on rank {}, {}", communicator_.rank(), text);
  }

  std::string why_none() const {
    return with_rank(faults_.empty() ? runtime_.survey().why_none
                                     : fmt::format("{}", fmt::join(faults_, ", and ")));
  }

  std::string warning_for(std::size_t cards_in_use) const {
    if (!faults_.empty())
      return with_rank(fmt::format("{}; the run goes on without", fmt::join(faults_, ", and ")));
    if (!request_.gpus_per_node || !request_.gpus.empty()) return {};
    const auto asked = static_cast<std::size_t>(*request_.gpus_per_node);
    if (cards_in_use < asked)
      return with_rank(fmt::format("gpus_per_node is {}, but the node shows only {}", asked, cards_in_use));
    if (candidates_.size() <= asked) return {};
    return with_rank(
        fmt::format("the node shows {} GPUs, and the run takes {}; if others' jobs may be on those, "
                    "set CUDA_VISIBLE_DEVICES",
                    candidates_.size(), asked));
  }

  Communicator& communicator_;
  const PlacementRequest& request_;
  const GpuRuntime& runtime_;
  const std::vector<gpu::Device>& devices_;
  std::vector<int> nodes_;       // by rank
  std::vector<int> candidates_;  // allocated, and not known to be unusable
  std::set<std::string> faults_;
};

}  // namespace

GpuChoice choose_gpus(Communicator& communicator, const PlacementRequest& request,
                      const GpuRuntime& runtime) {
  if (request.device != DeviceKind::kCpu) return GpuChooser(communicator, request, runtime).choose();
  GpuChoice none{{}, 0, "device=cpu"};
  if (request.gpus_per_node)
    none.warnings.emplace_back("device=cpu leaves the job's GPUs idle; ask for none");
  return none;
}

}  // namespace Atoll
