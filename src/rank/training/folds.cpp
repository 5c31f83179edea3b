#include "rank/training/folds.hpp"

#include <algorithm>
#include <utility>

namespace Atoll::rank {

Folds::Folds(const IslandContext& context, std::vector<std::unique_ptr<IslandSearch>> searches)
    : IslandSearch(context), searches_(std::move(searches)), is_active_(searches_.size(), true) {}

bool Folds::initialise(const Interrupted& interrupted) {
  bool completed = true;
  for (const auto& search : searches_) completed = search->initialise(interrupted) && completed;
  return completed;
}

void Folds::find_active_searches() {
  const Range led = context_.archipelago.led();
  std::vector<char> active_here(searches_.size());
  for (std::size_t index = 0; index < searches_.size(); ++index) {
    for (int island = led.begin; island < led.end; ++island) {
      if (!searches_[index]->island_status(island).converged) active_here[index] = 1;
    }
  }
  is_active_.assign(searches_.size(), false);
  for (const Bytes& of_rank : context_.communicator.all_gather(bytes_of(active_here))) {
    for (std::size_t index = 0; index < searches_.size(); ++index) {
      if (of_rank[index] != std::byte{0}) is_active_[index] = true;
    }
  }
}

bool Folds::is_resting() const { return std::ranges::count(is_active_, true) == 0; }

Advance Folds::evolve(std::int64_t generation) {
  find_active_searches();
  for (std::size_t index = 0; index < searches_.size(); ++index) {
    if (is_active_[index]) searches_[index]->evolve(generation);
  }
  return Advance::kComplete;
}

SearchStatus Folds::island_status(int island) {
  SearchStatus statistics = searches_.front()->island_status(island);
  if (!is_active_.front()) statistics.evaluations = 0;
  for (std::size_t index = 1; index < searches_.size(); ++index) {
    const SearchStatus other = searches_[index]->island_status(island);
    if (is_active_[index]) statistics.evaluations += other.evaluations;
    statistics.converged = statistics.converged && other.converged;
  }
  return statistics;
}

std::vector<Individual> Folds::emigrants(int island, int count) {
  std::vector<std::vector<Individual>> by_search;
  by_search.reserve(searches_.size());
  for (const auto& search : searches_) by_search.push_back(search->emigrants(island, count));
  std::vector<Individual> packed;
  for (std::size_t place = 0; place < by_search.front().size(); ++place) {
    ByteWriter writer;
    for (const std::vector<Individual>& chosen : by_search)
      writer.put(chosen.at(place).cost).put_array(chosen[place].genome);
    packed.push_back({by_search.front()[place].cost, writer.take()});
  }
  return packed;
}

void Folds::immigrants(int island, const std::vector<Individual>& arrivals) {
  std::vector<std::vector<Individual>> by_search(searches_.size());
  for (const Individual& arrival : arrivals) {
    ByteReader reader(arrival.genome);
    for (std::vector<Individual>& unpacked : by_search)
      unpacked.push_back({reader.get<Cost>(), reader.get_array<std::byte>()});
  }
  for (std::size_t index = 0; index < searches_.size(); ++index) {
    if (is_active_[index]) searches_[index]->immigrants(island, by_search[index]);
  }
}

Bytes Folds::save_island(int island) {
  ByteWriter writer;
  for (const auto& search : searches_) writer.put_array(search->save_island(island));
  return writer.take();
}

void Folds::load_island(int island, ByteView saved) {
  ByteReader reader(saved);
  load_searches(island, reader);
}

void Folds::load_searches(int island, ByteReader& reader) {
  for (const auto& search : searches_) search->load_island(island, reader.get_view());
}

std::vector<Individual> Folds::champions() {
  std::vector<Individual> found;
  found.reserve(searches_.size());
  for (const auto& search : searches_) found.push_back(search->best());
  return found;
}

}  // namespace Atoll::rank
