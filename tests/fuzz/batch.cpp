// Any file is either refused as a batch or gives instances whose tours fit them. Likewise as a batch's tours.
// Any journal can be resumed.
#include "engine/evolution/permutation.hpp"
#include "engine/tasks/journal.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "tests/fuzz/true_checksums.hpp"
#include "tsp/batch/task.hpp"
#include "tsp/io/batch_reader.hpp"
#include "tsp/io/tour_stream.hpp"

namespace Atoll {
namespace {

void read_batch(std::string_view content) {
  tsp::BatchReader reader({as_file(content)}, std::nullopt, {});
  while (const tsp::EntryLoader load = reader.next()) {
    const tsp::BatchEntry entry = load();
    if (!entry.reference.empty() && std::ssize(entry.reference) != entry.instance.size) std::abort();
  }
}

void read_tours(std::string_view content) {
  constexpr int kTours = 2;
  constexpr int kCities = 4;
  tsp::TourStream stream(as_file(content), kAlwaysUtf8);
  for (int index = 0; index < kTours; ++index) {
    const tsp::Tour tour = stream.next(kCities).tour;
    if (std::ssize(tour) != kCities || !is_permutation(tour.data(), kCities)) std::abort();
  }
  stream.finish();
}

void resume_journal(std::string_view content) {
  constexpr int kInstances = 4;
  Journal journal(as_file(with_true_checksums(std::string(content))));
  int found = 0;
  journal.open(kInstances, /*resuming=*/true, [&](const Solution& solution) {
    tsp::TourSolution::decode(solution.content);
    ++found;
  });
  for (int index = 0; index < kInstances; ++index) found -= journal.read(index) ? 1 : 0;
  if (found != 0) std::abort();
}

}  // namespace
}  // namespace Atoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view content = Atoll::as_text(data, size);
  for (const auto read :
       {content.starts_with("ATOLLJNL") ? Atoll::resume_journal : Atoll::read_batch, Atoll::read_tours}) {
    try {
      read(content);
    } catch (const Atoll::InputError&) {
    }
  }
  return 0;
}
