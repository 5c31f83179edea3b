// Quadratic assignment: give each department a room, so that the sum of flow times distance is least.
//
// A file is in QAPLIB's form: the size n, then an n by n matrix of flows, then one of distances.
#include <atoll.hpp>

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr int kLargestSize = 10'000;

// The fitness function. It runs on the host and on GPUs, so it holds its tables as plain pointers.
struct Traffic {
  int size;
  const int* flow;
  const int* distance;

  ATOLL_HD std::int64_t operator()(const int* room) const {
    std::int64_t total = 0;
    for (int from = 0; from < size; ++from) {
      for (int to = 0; to < size; ++to) {
        total += std::int64_t{flow[from * size + to]} * distance[room[from] * size + room[to]];
      }
    }
    return total;
  }
};

std::vector<int> read_matrix(std::istream& input, int size) {
  std::vector<int> matrix(size * size);
  for (int& cell : matrix) input >> cell;
  return matrix;
}

Atoll::Definition define(const std::string& file) {
  std::ifstream input(file);
  if (!input) throw Atoll::InputError("cannot open '" + file + "'; name a QAPLIB file");
  int size = 0;
  if (!(input >> size) || size < 1 || size > kLargestSize) {
    throw Atoll::InputError(file, "it must begin with a size from 1 to " + std::to_string(kLargestSize));
  }
  const std::vector<int> flow = read_matrix(input, size);
  const std::vector<int> distance = read_matrix(input, size);
  if (std::string rest; !input || input >> rest) {
    throw Atoll::InputError(file, "the size must be followed by exactly two square matrices of integers");
  }
  return Atoll::minimise(Atoll::Permutations{size}, [=](Atoll::Memory& memory) {
    return Traffic{size, memory.copy(flow), memory.copy(distance)};
  });
}

}  // namespace

int main(int argc, char** argv) { return Atoll::solve(argc, argv, define); }
