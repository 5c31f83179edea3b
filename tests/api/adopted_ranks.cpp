// Run under mpirun with three ranks by tests/cli/test_api.py: a program that owns MPI, and gives Atoll two of
// its ranks while the third solves alone.
#include <atoll_mpi.hpp>

#include <cstdio>
#include <random>

namespace {

void solve_on(MPI_Comm group, int world_rank) {
  std::mt19937 random(1);
  std::vector<Atoll::tsp::Point> points(300);
  for (Atoll::tsp::Point& point : points) point = {double(random() % 10'000), double(random() % 10'000)};
  Atoll::Options options;
  options.device = Atoll::DeviceKind::kCpu;
  options.ga.population = 30;
  const auto ranks = Atoll::adopt_communicator(group);

  Atoll::tsp::Instance damaged = Atoll::tsp::instance_from_points(points);
  if (world_rank == 1) damaged.points[5].x = NAN;
  try {
    Atoll::solve(damaged, options, Atoll::Observer::none(), ranks.get());
  } catch (const Atoll::InputError& error) {
    std::printf("rank %d refused: %s\n", world_rank, error.what());
  }

  const Atoll::TspResult tour =
      Atoll::solve(Atoll::tsp::instance_from_points(points), options, Atoll::Observer::none(), ranks.get());
  std::printf("rank %d of a group of %d: length %.6f\n", world_rank, tour.run.ranks, tour.length);
}

}  // namespace

int main() {
  int granted = 0;
  int world_rank = 0;
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, world_rank, &group);
  solve_on(group, world_rank);
  MPI_Comm_free(&group);
  MPI_Barrier(MPI_COMM_WORLD);  // MPI is still the caller's
  return MPI_Finalize();
}
