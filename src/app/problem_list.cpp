#include "app/problem_list.hpp"

#include <algorithm>

#include "kernels/common/gpu.hpp"

namespace Atoll {
namespace {

constexpr const char* kBatch = "batch";

// Adds the keys that are new, each after the last of its section.
void add_keys(Keys& table, const Keys& keys) {
  for (const Key& key : keys) {
    if (std::ranges::count(table, key.name, &Key::name) > 0) continue;
    const auto last = std::find_if(table.rbegin(), table.rend(),
                                   [&](const Key& other) { return other.section() == key.section(); });
    table.insert(last == table.rend() ? table.end() : last.base(), key);
  }
}

}  // namespace

ProblemList::ProblemList(std::vector<Problem> problems) : problems_(std::move(problems)) {
  std::vector<std::string> names;
  for (const Problem& problem : problems_) names.push_back(problem.name);
  if (has_batches()) names.emplace_back(kBatch);
  const Keys of_job = job_keys(default_job_, names);
  add_keys(common_keys_, Keys{of_job.front()} + option_keys(default_options_) + of_job);

  keys_ = common_keys_;
  for (const Problem& problem : problems_) {
    add_keys(keys_, default_modes_.emplace_back(problem.single())->keys());
    if (problem.batch)
      add_keys(keys_,
               Keys{batch_input_key(default_job_)} + default_modes_.emplace_back(problem.batch())->keys());
  }
}

std::vector<Problem>::const_iterator ProblemList::first_with_batches() const {
  return std::ranges::find_if(problems_, [](const Problem& problem) { return problem.batch != nullptr; });
}

void ProblemList::recognise_batch(Config& config) const {
  if (!config.has("problem") || config.text("problem") != kBatch || !is_batch(config)) return;
  for (const Problem& problem : problems_) {
    if (!problem.recognises_batch) continue;
    const auto is_set = [&](const Key& key) {
      return key.section() == problem.name && config.is_set(key.name);
    };
    if (std::ranges::any_of(keys_, is_set) ||
        problem.recognises_batch(config.paths("batch.input"), config.encoding()))
      return config.override_with("problem=" + problem.name);
  }
}

std::unique_ptr<Mode> ProblemList::choose_mode(Config& config) const {
  if (problems_.size() == 1 && !config.has("problem"))
    config.override_with("problem=" + problems_.front().name);
  const std::string name = config.text("problem");
  if (name == kBatch) config.require("batch.input");
  const Problem& problem =
      *(name == kBatch ? first_with_batches() : std::ranges::find(problems_, name, &Problem::name));
  if (problem.batch && is_batch(config)) {
    std::unique_ptr<Mode> mode = problem.batch();
    config.keep_only(common_keys_ + mode->keys() + Keys{*std::ranges::find(keys_, "batch.input", &Key::name)},
                     "this key does not apply to a batch, which reads batch.input; remove it");
    return mode;
  }
  std::unique_ptr<Mode> mode = problem.single();
  config.keep_only(common_keys_ + mode->keys(),
                   "this key does not apply to problem = " + name + "; remove it");
  return mode;
}

Config config_for_file(const ProblemList& problems, const std::string& problem, const std::string& file,
                       const std::vector<std::string>& words) {
  Config config(problems.keys());
  config.override_with("problem=" + problem);
  config.override_with(problem + ".file=" + file);
  for (const std::string& word : words) config.override_with(word);
  configure(*problems.choose_mode(config), config);
  return config;
}

void configure(Mode& mode, const Config& config) {
  config.fill(all_keys_of(mode));
  mode.options().door = Door::kKeys;
  config.explaining([&] {
    mode.check(config);
    if (!gpu::is_built())
      refuse_gpus(mode.options(),
                  "this build has no CUDA support; load the CUDA Toolkit and build again, or use no GPUs "
                  "(for submit.sh, --gpus 0)");
  });
  const Decoder known_encoding(config.encoding(), {});
}

}  // namespace Atoll
