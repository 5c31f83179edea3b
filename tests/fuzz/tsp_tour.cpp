// Tour files. Whatever is accepted must be a tour.
#include "engine/evolution/permutation.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "tsp/io/tour_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr int kCities = 5;
  try {
    const Atoll::tsp::Tour tour = Atoll::tsp::parse_tour(Atoll::as_text(data, size), "input", kCities).tour;
    if (tour.size() != kCities || !Atoll::is_permutation(tour.data(), kCities)) std::abort();
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
