// Solves a tour from a vector, and fits a ranker from arrays.
#include <atoll_solver.hpp>

#include <iostream>

int main() {
  std::vector<Atoll::tsp::Point> grid(100);
  for (int city = 0; city < 100; ++city) grid[city] = {city % 10 * 1.0, (city - city % 10) / 10.0};
  const Atoll::TspResult tour = Atoll::solve(Atoll::tsp::instance_from_points(grid));
  std::cout << "length " << tour.length << '\n';

  // Six documents in two queries, with two features each.
  const std::vector<float> features{3, 9, 2, 1, 1, 5, 9, 8, 7, 1, 8, 9};
  const auto train = Atoll::dataset_from_arrays(features, 2, {1, 2, 0, 1, 2, 0}, {1, 1, 1, 2, 2, 2});
  const Atoll::RankResult ranker = Atoll::solve(Atoll::RankingData{train});
  std::cout << "NDCG@10 " << ranker.parts.front().fitness << '\n';
}
