#include "cluster/gpu_sharing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "cluster/cores.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

int ranks_that_see(const gpu::Uuid& card, std::span<const Cards> ranks) {
  return static_cast<int>(
      std::ranges::count_if(ranks, [&](const Cards& cards) { return std::ranges::count(cards, card) > 0; }));
}

// The first rank's part of the `free` cards, of which one that k of the ranks see counts as 1/k. It takes
// those that the others need least.
Cards fair_part(Cards free, std::span<const Cards> ranks) {
  double share = 0;
  for (const gpu::Uuid& card : free) share += 1.0 / ranks_that_see(card, ranks);
  std::ranges::stable_sort(free, {}, [&](const gpu::Uuid& card) { return ranks_that_see(card, ranks); });
  free.resize(std::min<std::size_t>(whole_share(share), free.size()));
  return free;
}

std::string_view without_domain(std::string_view host) { return host.substr(0, host.find('.')); }

}  // namespace

std::vector<Cards> share_gpus(const std::vector<Cards>& visible, std::optional<int> limit) {
  std::vector<Cards> taken;
  std::map<gpu::Uuid, int> users;
  for (std::span<const Cards> ranks = visible; !ranks.empty(); ranks = ranks.subspan(1)) {
    Cards free;
    Cards used;
    for (const gpu::Uuid& card : ranks.front()) (users.contains(card) ? used : free).push_back(card);
    Cards mine = fair_part(free, ranks);
    if (limit) {
      std::set<gpu::Uuid> wanted_later;
      for (const Cards& cards : ranks.subspan(1)) wanted_later.insert(cards.begin(), cards.end());
      std::erase_if(wanted_later, [&](const gpu::Uuid& card) { return users.contains(card); });
      const std::ptrdiff_t left = *limit - std::ssize(users);
      const std::ptrdiff_t least = left > 0 || used.empty() ? 1 : 0;
      const auto allowed = std::max({left / std::ssize(ranks), left - std::ssize(wanted_later), least});
      mine.resize(std::min(allowed, std::ssize(mine)));
    }
    if (mine.empty() && !used.empty())
      mine = {std::ranges::min(used, {}, [&](const gpu::Uuid& card) { return users[card]; })};
    for (const gpu::Uuid& card : mine) ++users[card];
    taken.push_back(std::move(mine));
  }
  return taken;
}

std::vector<int> devices_in_gpu_file(std::string_view text, std::string_view host,
                                     const std::vector<gpu::Device>& devices) {
  constexpr std::string_view kSeparator = "-gpu";
  std::set<std::int64_t> numbers;
  for (Lines lines(text); const std::optional<std::string_view> line = lines.next();) {
    const std::size_t end = line->rfind(kSeparator);
    if (end == std::string_view::npos || without_domain(line->substr(0, end)) != without_domain(host))
      continue;
    if (const auto number = parse_integer(trim(line->substr(end + kSeparator.size()))))
      numbers.insert(*number);
  }
  // Torque numbers cards by their place on the bus, and CUDA from the fastest.
  std::vector<int> by_address(devices.size());
  std::iota(by_address.begin(), by_address.end(), 0);
  std::ranges::stable_sort(by_address, {}, [&](int index) { return devices[index].pci_address; });
  // A control group has hidden the other cards already.
  if (devices.size() <= numbers.size()) return by_address;
  std::vector<int> listed;
  for (int number = 0; number < std::ssize(devices); ++number) {
    if (numbers.contains(number)) listed.push_back(by_address[number]);
  }
  return listed;
}

}  // namespace Atoll
