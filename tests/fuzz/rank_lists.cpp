// Any text is either refused or taken whole by each reader of a list: group sizes, scores and feature names.
#include "rank/io/feature_names.hpp"
#include "rank/io/groups.hpp"
#include "rank/io/scores.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"

namespace {

template <class Check>
void refused_or(const Check& check) {
  try {
    if (!check()) std::abort();
  } catch (const Atoll::InputError&) {
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::rank;
  constexpr int kCount = 3;
  const std::filesystem::path file = Atoll::as_file(Atoll::as_text(data, size));
  Model model;
  model.width = kCount + 1;
  model.terms = {{1}, {kCount}};
  refused_or([&] { return read_groups(file, Atoll::kDefaultEncoding, kCount).back().end == kCount; });
  refused_or([&] { return parse_scores(Atoll::as_text(data, size), file, kCount).size() == kCount; });
  refused_or([&] { return !read_feature_names(file, model).at(kCount).empty(); });
  return 0;
}
