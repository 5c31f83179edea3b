#include "engine/evolution/islands.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "engine/checks.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

void resolve_islands(CommonOptions& options, const Placement& placement, int per_worker) {
  constexpr int kMinAutomaticIsland = 8;  // smaller ones lose their diversity within a few generations
  const int workers = placement.total_workers;
  const int islands = options.islands.count.value_or(workers);
  const int population =
      resolve(options.ga.population, std::max(per_worker * workers, islands * kMinAutomaticIsland));
  resolve(options.islands.count, std::clamp(population / kMinAutomaticIsland, 1, workers));
}

IslandContext on_islands(const Context& context, const CommonOptions& options) {
  check_common_options(options);
  const IslandOptions& islands = options.islands;
  const Communicator& ranks = context.communicator;
  return {context,
          {islands.count.value(), options.ga.population.value(), ranks.size(), ranks.rank()},
          {islands.topology, islands.interval, islands.migrants}};
}

Advance IslandSearch::advance(std::int64_t generation, double /*seconds*/) {
  const Advance advanced = evolve(generation);
  const bool migrates = parts() > 1 && context_.migration.migrants > 0;
  if (advanced == Advance::kComplete && migrates && generation % context_.migration.interval == 0) {
    const Stopwatch watch;
    migrate(generation);
    context_.timing.migrate += watch.seconds();
  }
  return advanced;
}

void IslandSearch::migrate(std::int64_t generation) {
  const Archipelago& archipelago = context_.archipelago;
  std::vector<ByteWriter> messages(context_.communicator.size());
  for (int island = led().begin; island < led().end; ++island) {
    const std::vector<Individual> leaving = emigrants(island, context_.migration.migrants);
    for (const int to : destinations(context_.migration.topology, archipelago.islands(),
                                     {context_.seed, island, generation})) {
      for (int rank = archipelago.ranks_of(to).begin; rank < archipelago.ranks_of(to).end; ++rank) {
        for (const Individual& emigrant : leaving)
          messages[rank].put(to).put(emigrant.cost).put_array(emigrant.genome);
      }
    }
  }
  std::vector<Bytes> outgoing(messages.size());
  std::ranges::transform(messages, outgoing.begin(), &ByteWriter::take);

  // Ranks hold islands in order, so offers arrive ordered by sender whatever the layout.
  std::map<int, std::vector<Individual>> offers;
  for (const Bytes& message : context_.communicator.exchange(std::move(outgoing))) {
    for (ByteReader reader(message); !reader.done();) {
      const int to = reader.get<int>();
      offers[to].push_back({reader.get<Cost>(), reader.get_array<std::byte>()});
    }
  }
  for (auto& [island, arrivals] : offers) {
    std::ranges::stable_sort(arrivals, {}, &Individual::cost);
    arrivals.resize(std::min(
        {static_cast<int>(arrivals.size()), context_.migration.migrants, archipelago.size_of(island) / 2}));
    immigrants(island, arrivals);
  }
}

std::vector<SearchStatus> IslandSearch::status() {
  std::vector<SearchStatus> islands;
  for (int island = led().begin; island < led().end; ++island)
    islands.emplace_back(island_status(island)).individuals = context_.archipelago.size_of(island);
  return islands;
}

Individual IslandSearch::best() {
  Individual mine{std::numeric_limits<Cost>::max(), {}};
  for (int island = led().begin; island < led().end; ++island) {
    Individual candidate = champion(island);
    if (island == led().begin || candidate.cost < mine.cost) mine = std::move(candidate);
  }
  const std::vector<Cost> costs = context_.communicator.all_gather_values(mine.cost);
  const auto holder = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
  return {costs[holder], context_.communicator.broadcast(std::move(mine.genome), holder)};
}

std::uint64_t IslandSearch::hash() {
  std::vector<std::uint64_t> mine;
  for (int island = led().begin; island < led().end; ++island) mine.push_back(island_hash(island));
  Hash hash;
  for (const Bytes& part : context_.communicator.all_gather(bytes_of(mine))) {
    for (const std::uint64_t island : from_bytes<std::uint64_t>(part)) hash.add(island);
  }
  return hash.value();
}

Bytes IslandSearch::save(int island) {
  std::vector<Bytes> outgoing(context_.communicator.size());
  if (context_.archipelago.leads(island)) outgoing[0] = save_island(island);
  return std::move(context_.communicator.exchange(std::move(outgoing))[context_.archipelago.leader(island)]);
}

void IslandSearch::load(int island, Bytes saved) {
  Communicator& ranks = context_.communicator;
  const Range holders = context_.archipelago.ranks_of(island);
  std::vector<Bytes> outgoing(ranks.size());
  outgoing[holders.begin] = std::move(saved);
  Bytes received = std::move(ranks.exchange(std::move(outgoing))[0]);
  if (holders.size() > 1) received = ranks.broadcast(std::move(received), holders.begin);
  if (holders.contains(ranks.rank())) load_island(island, received);
}

}  // namespace Atoll
