#include "vrp/batch/route_batch.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "cluster/threads.hpp"
#include "support/hash.hpp"
#include "vrp/population.hpp"
#include "vrp/schedule.hpp"
#include "vrp/trials.hpp"

namespace Atoll::vrp {
namespace {

// The weights of a chunk, in customers. The least fills the device, and the most bounds the memory and the
// loss by a kill.
constexpr ChunkWeights kGpuChunk{13'200, 26'400};
constexpr ChunkWeights kChunkPerThread{100, 200};
// This many entries of a matrix count as a customer, for their memory.
constexpr int kMatrixEntriesPerCustomer = 2000;

// What a worker keeps from chunk to chunk.
struct Tools {
  explicit Tools(const Worker& worker) : runner(worker.placement()) {}

  TrialRunner runner;
  Generation generation;
};

// The search of one instance.
struct Run {
  Run(std::int64_t its_index, BatchTask its_task, std::uint64_t seed)
      : index(its_index),
        input(std::move(its_task)),
        population(input.task->prepared(), input.options, seed, input.task->first()) {}

  std::int64_t index;
  BatchTask input;
  Population population;
  int model = 0;
  Plan plan{};
  std::int64_t moves = 0;
};
using Runs = std::vector<std::unique_ptr<Run>>;

// Returns false if the worker is cancelled.
bool improve_members(const Runs& runs, int number, Worker& worker) {
  auto& [runner, generation] = worker.tools<Tools>();
  std::vector<Assignment> assignments;
  for (const auto& run : runs) {
    run->plan =
        run->population.plan(number, static_cast<double>(number) / run->input.options.cooling.value());
    for (int member = 0; member < run->population.size(); ++member)
      assignments.emplace_back(run->population.assignment(member, run->plan)).model = run->model;
  }
  generation.begin(std::move(assignments), worker.placement().threads);
  while (!generation.trials_left().empty()) {
    if (worker.is_cancelled()) return false;
    runner.run_some(generation);
  }
  generation.join(worker.placement().threads);
  for (std::size_t assignment = 0; const auto& run : runs) {
    for (int member = 0; member < run->population.size(); ++member)
      run->moves += generation.moves()[assignment++];
  }
  return true;
}

void select_members(Run& run) {
  Population& population = run.population;
  population.keep_best(population.leader());
  if (population.ends_stage(run.plan)) population.select(run.plan);
}

// They must all be timed or all not, and of one width.
void evolve(Runs runs, Worker& worker, const RouteBatch::DeliverSolution& deliver) {
  std::vector<Model> models;
  for (const auto& run : runs) {
    run->model = static_cast<int>(models.size());
    models.push_back(run->input.task->prepared().model());
  }
  worker.tools<Tools>().runner.load(std::move(models));
  for (int number = 1; !runs.empty() && improve_members(runs, number, worker); ++number) {
    parallel_for(worker.placement().threads, std::ssize(runs), [&](std::int64_t at, int /*thread*/) {
      Run& run = *runs[at];
      select_members(run);
      if (number < run.input.options.cooling.value()) return;
      Answer answer = run.input.task->answer_from(run.population.best().routes);
      deliver({run.index,
               BatchSolution{std::move(answer.routes), answer.cost, answer.violations.empty(), run.moves}
                   .encode()});
      runs[at].reset();
    });
    std::erase(runs, nullptr);
  }
}

}  // namespace

Bytes BatchSolution::encode() const {
  return ByteWriter().put(cost).put(moves).put(int{is_feasible}).put_rest(to_bytes(routes)).take();
}

BatchSolution BatchSolution::decode(ByteView content) {
  ByteReader reader(content);
  BatchSolution solution;
  solution.cost = reader.get<double>();
  solution.moves = reader.get<std::int64_t>();
  solution.is_feasible = reader.get<int>() != 0;
  solution.routes = routes_from(reader.get_rest());
  return solution;
}

BatchTask RouteBatch::make_task(Instance instance, std::optional<Routes> initial) const {
  BatchTask made{nullptr, options_.vrp};
  made.options.initial = std::move(initial);
  made.task = std::make_shared<const Task>(std::move(instance), made.options, options_.data_checks(), 1);
  resolve_batch_schedule(made.task->prepared(), made.task->first(), options_.stop, made.options);
  return made;
}

InstanceFacts RouteBatch::facts_of(const BatchTask& task) const {
  const geo::Places& places = task.task->instance().places;
  const std::int64_t weight = places.size - 1 + std::ssize(places.matrix) / kMatrixEntriesPerCustomer;
  return {task.task->fingerprint(), static_cast<std::int32_t>(weight)};
}

SolutionFacts RouteBatch::facts_of_solution(const Atoll::Solution& solution) const {
  const BatchSolution found = BatchSolution::decode(solution.content);
  return {found.cost, found.moves, Hash().add(solution.index).add(to_bytes(found.routes)).value()};
}

ChunkWeights RouteBatch::chunk_weights() const {
  if (placement_.on_gpu()) return kGpuChunk;
  return {kChunkPerThread.min * placement_.threads, kChunkPerThread.max * placement_.threads};
}

void RouteBatch::solve(const std::vector<Pending>& chunk, Worker& worker,
                       const DeliverSolution& deliver) const {
  Runs runs(chunk.size());
  parallel_for(worker.placement().threads, std::ssize(chunk), [&](std::int64_t at, int /*thread*/) {
    runs[at] = std::make_unique<Run>(chunk[at].index, chunk[at].load(), options_.seed);
  });
  std::map<std::pair<bool, int>, Runs> by_kernel;
  for (std::unique_ptr<Run>& run : runs) {
    Runs& alike = by_kernel[{run->input.task->prepared().model().is_timed, run->input.options.width.value()}];
    alike.push_back(std::move(run));
  }
  for (auto& [kernel, alike] : by_kernel) evolve(std::move(alike), worker, deliver);
}

}  // namespace Atoll::vrp
