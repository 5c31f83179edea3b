#include "tsp/eax/strategy.hpp"

#include <algorithm>
#include <mutex>

#include "engine/selection.hpp"
#include "support/stopwatch.hpp"
#include "tsp/eax/cpu_replica.hpp"

namespace Atoll::tsp {
namespace {

// A stop is noticed between batches of the start.
constexpr int kCitiesPerThreadAndBatch = 200'000;
constexpr int kMembersPerGpuBatch = 1024;
// The second stage adopts one child a pair, so more would only slow it.
constexpr int kMaxBlocks = 30;

Range part_of(Range whole, int parts, int part) {
  const Range share = block_range(whole.size(), parts, part);
  return {whole.begin + share.begin, whole.begin + share.end};
}

}  // namespace

Eax::Eax(const Context& context, const Route& route, EaxSettings settings)
    : context_(context), reduction_(route, context.placement.threads), settings_(std::move(settings)) {
  const Archipelago& archipelago = context.archipelago;
  const std::vector<int>& gpus = context.placement.gpus;
  const Range held = archipelago.held();
  for (int index = held.begin; index < held.end; ++index) {
    Island& island = islands_.emplace_back(reduction_, index, archipelago.size_of(index));
    const Range crew = archipelago.ranks_of(index);
    const Range mine = block_range(island.size(), crew.size(), context.communicator.rank() - crew.begin);
    // A rank deals islands to its workers just as the job deals them to its ranks.
    const Range workers =
        Archipelago(held.size(), 0, std::max<int>(1, std::ssize(gpus)), 0).ranks_of(index - held.begin);
    for (int worker = workers.begin; worker < workers.end; ++worker) {
      island.seats().push_back({worker, gpus.empty() ? Island::kOnCpu : gpus[worker],
                                part_of(mine, workers.size(), worker - workers.begin)});
    }
  }
  make_replicas();
}

void Eax::make_replicas() {
  const Placement& placement = context_.placement;
  std::vector<std::shared_ptr<const DeviceGraph>> graphs(placement.gpus.size());
  on_each_gpu(placement.gpus, [&](int worker) { graphs[worker] = upload(reduction_.graph()); });
  for_each_seat({[&](Island& island, Island::Seat& seat) {
    const Population shape = island.shape(seat.owned);
    seat.replica = placement.on_gpu() ? make_gpu_replica(graphs[seat.worker], shape)
                                      : make_cpu_replica(shape, placement.threads);
  }});
}

bool Eax::initialise(const Interrupted& interrupted) {
  const Placement& placement = context_.placement;
  const int batch_size =
      placement.on_gpu() ? kMembersPerGpuBatch
                         : placement.threads * divide_up(kCitiesPerThreadAndBatch, reduction_.graph().cities);
  int batches = 0;
  for (Island& island : islands_) {
    for (const Island::Seat& seat : island.seats())
      batches = std::max(batches, divide_up(seat.owned.size(), batch_size));
  }
  batches = std::ranges::max(context_.communicator.all_gather_values(batches));

  int batch = 0;
  do {
    start_batch(batch++, batch_size);
  } while (batch < batches && !interrupted());
  if (!settings_.warm_start.empty() && islands_.front().index() == 0)
    islands_.front().replace(0, settings_.warm_start);
  for (Island& island : islands_) island.end_start();
  return batch == batches;
}

void Eax::start_batch(int batch, int batch_size) {
  const auto members_of = [&](Range owned) {
    const int first = std::min(owned.begin + batch * batch_size, owned.end);
    return Range{first, std::min(first + batch_size, owned.end)};
  };
  for_each_seat({[&](Island& island, Island::Seat& seat) {
    const Range members = members_of(seat.owned);
    seat.replica->start({context_.seed, island.index(), 0}, members.begin, members.size(),
                        island.lengths().data() + members.begin);
  }});

  const auto tell = [&](Island& /*island*/, Island::Seat& seat, ByteWriter& message) {
    for (int member = members_of(seat.owned).begin; member < members_of(seat.owned).end; ++member)
      message.put_array(seat.replica->order(member));
  };
  const auto hear = [&](Island& island, Island::Seat& seat, Range teller, ByteReader message) {
    for (int member = members_of(teller).begin; member < members_of(teller).end; ++member) {
      const Cost length = seat.replica->install(member, message.get_array<int>().data());
      if (island.keeps_books(seat)) island.lengths()[member] = length;
    }
  };
  confer(tell, hear);
}

void Eax::step(std::int64_t generation) {
  Stopwatch watch;
  for (Island& island : islands_) island.pair_off({context_.seed, island.index(), generation});
  context_.timing.breed += watch.lap();

  const auto breed = [&](Island& island, Island::Seat& seat) {
    const bool blocks = island.stage().uses_blocks();
    const int children = blocks ? std::min(settings_.children, kMaxBlocks) : settings_.children;
    seat.replica->breed({{context_.seed, island.index(), generation}, blocks, children, settings_.adoption},
                        island.matings(seat.owned));
  };
  const auto collect = [](Island& island, Island::Seat& seat) {
    seat.replica->collect(island.offspring(seat.owned));
  };
  for_each_seat({breed, collect});
  context_.timing.evaluate += watch.lap();

  share_winners();
  context_.timing.transfer += watch.lap();
  for (Island& island : islands_) island.end_generation();
}

void Eax::share_winners() {
  const auto tell = [](Island& island, Island::Seat& seat, ByteWriter& message) {
    const Edits edits = seat.replica->edits();
    message.put_array(std::span(island.offspring(seat.owned), seat.owned.size()));
    message.put_array(edits.relinks).put_array(edits.recounts);
  };
  const auto hear = [](Island& island, Island::Seat& seat, Range teller, ByteReader message) {
    const std::vector<Offspring> offspring = message.get_array<Offspring>();
    if (island.keeps_books(seat)) std::ranges::copy(offspring, island.offspring(teller));
    seat.replica->apply({message.get_array<Relink>(), message.get_array<Recount>()});
  };
  confer(tell, hear);
}

void Eax::confer(const Tell& tell, const Hear& hear) {
  ByteWriter parcel;
  std::mutex turn;
  for_each_seat({[&](Island& island, Island::Seat& seat) {
    if (!island.is_shared() || seat.owned.size() == 0) return;
    ByteWriter message;
    tell(island, seat, message);
    const std::lock_guard lock(turn);
    parcel.put(island.index()).put(seat.owned).put_array(message.take());
  }});

  const Bytes mine = parcel.take();
  const bool spans_ranks = context_.archipelago.islands() < context_.communicator.size();
  const std::vector<ByteView> parcels =
      spans_ranks ? context_.communicator.all_gather_into(heard_, mine) : std::vector{ByteView(mine)};

  for_each_seat({[&](Island& island, Island::Seat& seat) {
    for (const ByteView each : parcels) {
      for (ByteReader reader(each); !reader.done();) {
        const auto index = reader.get<int>();
        const auto teller = reader.get<Range>();
        const ByteReader message(reader.get_view());
        if (index == island.index() && !seat.owned.contains(teller.begin))
          hear(island, seat, teller, message);
      }
    }
  }});
}

void Eax::for_each_seat(std::initializer_list<SeatTask> tasks) {
  const auto work = [&](int worker) {
    for (const SeatTask& task : tasks) {
      for (Island& island : islands_) {
        for (Island::Seat& seat : island.seats()) {
          if (seat.worker == worker) task(island, seat);
        }
      }
    }
  };
  context_.placement.on_gpu() ? on_each_gpu(context_.placement.gpus, work) : work(0);
}

std::vector<Individual> Eax::emigrants(int index, int count) {
  Island& home = island(index);
  std::vector<Individual> leavers;
  for (const int member : fittest(home.lengths(), count))
    leavers.push_back({home.lengths()[member], to_bytes(home.tour(member))});
  return leavers;
}

void Eax::immigrants(int index, const std::vector<Individual>& arrivals) {
  Island& home = island(index);
  const std::vector<int> replaced = least_fit(home.lengths(), static_cast<int>(arrivals.size()));
  for (std::size_t i = 0; i < replaced.size(); ++i)
    home.replace(replaced[i], from_bytes<int>(arrivals[i].genome));
}

}  // namespace Atoll::tsp
