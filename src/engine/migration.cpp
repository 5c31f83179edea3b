#include "engine/migration.hpp"

#include <algorithm>
#include <map>

namespace Atoll {

std::vector<int> destinations(Topology topology, int islands, const RandomKey& sender) {
  if (islands == 1) return {};
  if (topology == Topology::kRing) return {(sender.island + 1) % islands};
  std::vector<int> order(islands);
  Random({sender.seed, 0, sender.generation}, 0, Purpose::kMigration).permutation(order.data(), islands);
  if (topology == Topology::kRandom) {
    // A new ring each time, so that every island both sends and receives.
    return {order[(std::ranges::find(order, sender.island) - order.begin() + 1) % islands]};
  }
  std::erase(order, sender.island);
  return order;
}

void migrate(const Context& context, Strategy& strategy, const MigrationSettings& settings,
             std::int64_t generation) {
  const Archipelago& archipelago = context.archipelago;
  std::vector<ByteWriter> messages(context.communicator.size());
  for (int island = archipelago.led().begin; island < archipelago.led().end; ++island) {
    const std::vector<Individual> emigrants = strategy.emigrants(island, settings.migrants);
    for (const int to :
         destinations(settings.topology, archipelago.islands(), {context.seed, island, generation})) {
      for (int rank = archipelago.ranks_of(to).begin; rank < archipelago.ranks_of(to).end; ++rank) {
        for (const Individual& emigrant : emigrants)
          messages[rank].put(to).put(emigrant.cost).put_array(emigrant.genome);
      }
    }
  }
  std::vector<Bytes> outgoing(messages.size());
  std::ranges::transform(messages, outgoing.begin(), &ByteWriter::take);

  // Ranks hold islands in order, so offers arrive ordered by sender whatever the layout.
  std::map<int, std::vector<Individual>> offers;
  for (const Bytes& message : context.communicator.exchange(std::move(outgoing))) {
    for (ByteReader reader(message); !reader.done();) {
      const int to = reader.get<int>();
      offers[to].push_back({reader.get<Cost>(), reader.get_array<std::byte>()});
    }
  }
  for (auto& [island, arrivals] : offers) {
    std::ranges::stable_sort(arrivals, {}, &Individual::cost);
    arrivals.resize(
        std::min({static_cast<int>(arrivals.size()), settings.migrants, archipelago.size_of(island) / 2}));
    strategy.immigrants(island, arrivals);
  }
}

}  // namespace Atoll
