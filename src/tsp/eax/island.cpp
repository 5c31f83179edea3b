#include "tsp/eax/island.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/permutation.hpp"
#include "engine/selection.hpp"
#include "kernels/common/gpu.hpp"
#include "support/hash.hpp"

namespace Atoll::tsp {
namespace {

// Coarse enough that maths libraries agree on it.
std::vector<Cost> entropy_table(int size) {
  std::vector<Cost> table(size + 1);
  for (int count = 1; count < size; ++count)
    table[count] = std::llround(0x1p20 * count * std::log(1.0 * size / count));
  return table;
}

std::vector<int> follow(const std::vector<Links>& links) {
  std::vector<int> order(links.size());
  order[1] = links[0].low;
  for (std::size_t i = 2; i < order.size(); ++i)
    order[i] = links[order[i - 1]].low + links[order[i - 1]].high - order[i - 2];
  return order;
}

}  // namespace

Replica& Island::Seat::use() const {
  if (device != kOnCpu) gpu::select(device);
  return *replica;
}

Island::Island(const Reduction& reduction, int index, int size)
    : reduction_(reduction),
      index_(index),
      entropy_(entropy_table(size)),
      lengths_(size, kForbidden),
      matings_(size),
      offspring_(size) {}

Population Island::shape(Range owned) const {
  return {.graph = reduction_.graph(),
          .size = size(),
          .first_owned = owned.begin,
          .owned = owned.size(),
          .entropy = entropy_.data()};
}

Tour Island::tour(int member) const {
  const auto owner =
      std::ranges::find_if(seats_, [&](const Seat& seat) { return seat.owned.contains(member); });
  return reduction_.from_graph(owner != seats_.end() ? owner->use().order(member)
                                                     : follow(seats_.front().use().links(member)));
}

void Island::replace(int member, const Tour& tour) {
  const std::vector<int> order = reduction_.to_graph(tour);
  for (const Seat& seat : seats_) lengths_[member] = seat.use().install(member, order.data());
}

void Island::pair_off(const RandomKey& random_key) {
  std::vector<int> ring(size());
  Random(random_key, 0, Purpose::kPairing).permutation(ring.data(), size());
  for (int i = 0; i < size(); ++i) {
    const int partner = ring[(i + 1) % size()];
    matings_[ring[i]] = {partner, lengths_[ring[i]] - lengths_[partner]};
  }
}

void Island::end_start() {
  evaluations_ = size() - std::ranges::count(lengths_, kForbidden);
  if (lengths_[0] == kForbidden || lengths_[1] == kForbidden) return;
  const std::vector<Links> one = seats_.front().use().links(0);
  const std::vector<Links> other = seats_.front().use().links(1);
  int ends = 0;
  for (std::size_t city = 0; city < one.size(); ++city)
    ends += int{!other[city].has(one[city].low)} + int{!other[city].has(one[city].high)};
  diversity_ = 0.5 * ends / reduction_.places();
}

void Island::end_generation() {
  std::int64_t differing = 0;
  int improved = 0;
  evaluations_ = 0;
  for (int member = 0; member < size(); ++member) {
    lengths_[member] -= offspring_[member].gain;
    improved += int{offspring_[member].gain > 0};
    differing += offspring_[member].differing;
    evaluations_ += offspring_[member].children;
  }
  diversity_ = static_cast<double>(differing) / size() / reduction_.places();
  // Member 0 may be a warm start, so far ahead that it would hide the others' progress.
  stage_.note_generation(*std::min_element(lengths_.begin() + 1, lengths_.end()), improved, size());
}

IslandStatistics Island::report() const {
  std::vector<Cost> drawn = lengths_;
  std::erase(drawn, kForbidden);
  const auto [best, worst] = std::ranges::minmax(drawn);
  // A few random members can tie by chance, so equal lengths count only once they have bred.
  const bool level = best == worst && (stage_.has_begun() || diversity_ == 0);
  return {best, mean_of(drawn), diversity_, evaluations_, level || stage_.is_over()};
}

std::uint64_t Island::hash() const {
  Hash hash;
  for (int member = 0; member < size(); ++member) {
    if (lengths_[member] != kForbidden) hash.add(bytes_of(tour(member)));
  }
  return hash.value();
}

Bytes Island::save() const {
  ByteWriter writer;
  writer.put(stage_).put(diversity_);
  for (int member = 0; member < size(); ++member) writer.put_array(tour(member));
  return writer.take();
}

void Island::load(ByteView saved) {
  ByteReader reader(saved);
  stage_ = reader.get<Stage>();
  diversity_ = reader.get<double>();
  if (!stage_.is_sound()) throw RunError("the checkpoint names a stage that EAX does not have");
  const Route& route = reduction_.route();
  for (int member = 0; member < size(); ++member) {
    const Tour stored = reader.get_array<int>();
    if (std::ssize(stored) != route.instance().size ||
        !is_permutation(stored.data(), route.instance().size) || route.fault_of(stored)) {
      throw RunError("the checkpoint holds something that is not a tour of this problem");
    }
    replace(member, stored);
  }
}

}  // namespace Atoll::tsp
