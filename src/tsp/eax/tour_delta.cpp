#include "tsp/eax/tour_delta.hpp"

#include <cstdint>
#include <utility>

namespace Atoll::tsp {

TourDeltas::TourDeltas(Tour base) : base_(std::move(base)), positions_(base_.size()) {
  for (int position = 0; position < std::ssize(base_); ++position) positions_[base_[position]] = position;
}

std::vector<int> TourDeltas::encode(const Tour& tour) const {
  const auto cities = static_cast<int>(base_.size());
  std::vector<int> paths;
  for (int at = 0; at < cities;) {
    const int first = positions_[tour[at]];
    const int step = at + 1 < cities && first > 0 && tour[at + 1] == base_[first - 1] ? -1 : 1;
    int position = first;
    for (; at < cities && 0 <= position && position < cities && tour[at] == base_[position]; ++at)
      position += step;
    paths.insert(paths.end(), {first, position - first});
  }
  return paths.size() < tour.size() ? paths : tour;
}

std::optional<Tour> TourDeltas::decode(std::vector<int> numbers) const {
  if (numbers.size() == base_.size()) return numbers;
  if (numbers.size() % 2 != 0) return std::nullopt;
  Tour tour;
  tour.reserve(base_.size());
  for (std::size_t at = 0; at < numbers.size(); at += 2) {
    const int step = numbers[at + 1] < 0 ? -1 : 1;
    const std::int64_t end = std::int64_t{numbers[at]} + numbers[at + 1];
    for (std::int64_t position = numbers[at]; position != end; position += step) {
      if (position < 0 || position >= std::ssize(base_) || tour.size() == base_.size()) return std::nullopt;
      tour.push_back(base_[position]);
    }
  }
  return tour.size() == base_.size() ? std::optional(std::move(tour)) : std::nullopt;
}

}  // namespace Atoll::tsp
