// A user's own problem: a space of genomes and a fitness function. This header is installed, and so C++17.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "kernels/custom/score.hpp"
#include "support/errors.hpp"

namespace Atoll {

// Genomes that hold 0 .. size - 1 in some order.
struct Permutations {
  using Gene = int;
  int size = 0;
};

// Genomes whose gene i lies from lower[i] to upper[i].
struct Reals {
  using Gene = double;
  Reals(std::vector<double> min, std::vector<double> max) : lower(std::move(min)), upper(std::move(max)) {}
  Reals(std::size_t size, double min, double max) : lower(size, min), upper(size, max) {}
  std::vector<double> lower;
  std::vector<double> upper;
};

// Where a fitness function will run: the host, or one GPU.
class Memory {
 public:
  virtual ~Memory() = default;

  // Copies the items there for the length of the run. A resume refuses a run whose items were different.
  template <class T>
  const T* copy(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T>, "the items are copied as bytes");
    return static_cast<const T*>(copy_bytes(items.data(), items.size() * sizeof(T)));
  }

 private:
  virtual const void* copy_bytes(const void* items, std::size_t size) = 0;
};

// A fitness function without its type, bound to one Memory.
struct BoundFitness {
  std::function<double(const void* genome)> value;
  std::function<void(const GenomeBatch&, const gpu::Stream&)> score_on_device;
};

template <class Gene, class Fitness>
BoundFitness bind_fitness(const Fitness& fitness) {
  return {[fitness](const void* genome) { return double(fitness(static_cast<const Gene*>(genome))); },
          [fitness](const GenomeBatch& batch, const gpu::Stream& stream) {
            score_on_device<Gene>(fitness, batch, stream);
          }};
}

// What minimise and maximise return.
struct Definition {
  std::variant<Permutations, Reals> space;
  double unit = 1;  // the fitness of one unit of cost
  std::function<BoundFitness(Memory&)> bind;
  bool has_kernel = false;  // whether nvcc compiled the fitness function
};

// Called on every rank with the data file that the user named, or "". Throw InputError to refuse it.
using Define = std::function<Definition(const std::string& file)>;

// `make_fitness(Memory&)` is called for the host and for each GPU. It returns an object that can be copied as
// bytes, with `ATOLL_HD number operator()(const Gene* genome) const`.
//
// Values closer than `resolution` count as equal, and none may be more than 2^61 times it. The default is 1
// for integers and 1e-9 for reals.
template <class Space, class MakeFitness>
Definition minimise(Space space, MakeFitness make_fitness, double resolution = 0) {
  using Gene = typename Space::Gene;
  using Fitness = std::invoke_result_t<const MakeFitness&, Memory&>;
  static_assert(std::is_trivially_copyable_v<Fitness>, "hold tables as pointers from Memory::copy");
  if (resolution == 0) {
    resolution = std::is_integral_v<std::invoke_result_t<const Fitness&, const Gene*>> ? 1 : 1e-9;
  }
  if (!(resolution > 0)) throw InputError("the resolution must be a positive number");
  return {std::move(space), resolution,
          [make_fitness = std::move(make_fitness)](Memory& memory) {
            const auto fitness = make_fitness(memory);
            return bind_fitness<Gene>(fitness);
          },
          kCompiledForDevice};
}

template <class Space, class MakeFitness>
Definition maximise(Space space, MakeFitness make_fitness, double resolution = 0) {
  Definition definition = minimise(std::move(space), std::move(make_fitness), resolution);
  definition.unit = -definition.unit;
  return definition;
}

}  // namespace Atoll
