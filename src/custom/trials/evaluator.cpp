#include "custom/trials/evaluator.hpp"

#include <fmt/core.h>

#include "support/stopwatch.hpp"

namespace Atoll::custom {

std::vector<int> unshared_gpus(Communicator& communicator, std::vector<int> gpus) {
  const auto card_of = [](int gpu) { return gpu::survey().devices[gpu].uuid; };
  std::vector<gpu::Uuid> mine(gpus.size());
  std::ranges::transform(gpus, mine.begin(), card_of);
  const std::vector<Bytes> by_rank = communicator.all_gather(bytes_of(mine));
  for (int rank = 0; rank < communicator.rank(); ++rank) {
    const auto taken = from_bytes<gpu::Uuid>(by_rank[rank]);
    std::erase_if(gpus, [&](int gpu) { return std::ranges::count(taken, card_of(gpu)) > 0; });
  }
  return gpus;
}

Evaluator::Evaluator(const BlackBox& box, const Space& space, const Placement& placement,
                     std::vector<int> gpus)
    : box_(box),
      workers_(placement.on_gpu() ? static_cast<int>(gpus.size()) : placement.threads),
      free_gpus_(std::move(gpus)) {
  if (!box.command.empty())
    program_.emplace(box, space, std::max(placement.cores / std::max(workers_, 1), 1));
}

void Evaluator::evaluate(std::vector<Trial> trials, const CancelFlag& cancel,
                         const std::function<void(Trial)>& deliver) {
  const std::size_t together = box_.vectorised ? trials.size() : 1;
  try {
    for (std::size_t first = 0; first < trials.size() && !cancel.is_set() && !wants_stop_;
         first += together) {
      const std::span<Trial> group = std::span(trials).subspan(first, together);
      if (!program_) {
        call_function(group);
      } else if (!run_program(*program_, group[0], cancel)) {
        return;
      }
      for (Trial& trial : group) deliver(std::move(trial));
    }
  } catch (const CancelRun&) {
    wants_stop_ = true;
  } catch (...) {
    const std::lock_guard lock(mutex_);
    error_ = std::current_exception();
    wants_stop_ = true;
  }
}

void Evaluator::rethrow() const {
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
}

// After an exception the card stays taken, but then no other program starts.
bool Evaluator::run_program(const Program& program, Trial& trial, const CancelFlag& cancel) {
  std::optional<int> gpu;
  if (const std::lock_guard lock(mutex_); !free_gpus_.empty()) {
    gpu = free_gpus_.back();
    free_gpus_.pop_back();
  }
  const bool has_ended = program.evaluate(trial, gpu, cancel);
  if (const std::lock_guard lock(mutex_); gpu) free_gpus_.push_back(*gpu);
  return has_ended;
}

void Evaluator::call_function(std::span<Trial> trials) const {
  const Stopwatch watch;
  try {
    if (box_.function) {
      trials[0].values = box_.function(trials[0].point);
    } else {
      std::vector<Point> points(trials.size());
      std::ranges::transform(trials, points.begin(), &Trial::point);
      std::vector<BlackBox::Numbers> values = box_.vectorised(points);
      if (values.size() != points.size())
        throw RunError(fmt::format("it gave {} rows for {} points", values.size(), points.size()));
      for (std::size_t index = 0; index < trials.size(); ++index)
        trials[index].values = std::move(values[index]);
    }
  } catch (const std::exception& error) {
    for (Trial& trial : trials) trial.failure = std::string("it threw: ") + error.what();
  }
  const double each = watch.seconds() / static_cast<double>(trials.size());
  for (Trial& trial : trials) trial.seconds = each;
}

}  // namespace Atoll::custom
