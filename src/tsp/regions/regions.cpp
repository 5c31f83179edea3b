#include "tsp/regions/regions.hpp"

#include <algorithm>
#include <utility>

#include "engine/evolution/permutation.hpp"
#include "support/hash.hpp"
#include "tsp/graph/reduction.hpp"
#include "tsp/local/chained_search.hpp"
#include "tsp/local/greedy.hpp"
#include "tsp/regions/first_order.hpp"

namespace Atoll::tsp {
namespace {

// An island of EAX begins with the number of its stage, which is positive.
constexpr std::int64_t kRegionsMark = -1;

Graph graph_without_candidates(const TourSpec& spec, const std::vector<Neighbours>& fixed) {
  Graph graph{spec.metric(), spec.instance().size + int{spec.open()}};
  graph.metric.dummy_city = spec.dummy_city();
  if (!fixed.empty()) graph.fixed = fixed.data();
  return graph;
}

Schedule stored_schedule(const std::string& text) {
  try {
    return parse_schedule(text);
  } catch (const InputError& error) {
    throw RunError(std::string("the checkpoint is faulty ") + error.what());
  }
}

}  // namespace

Regions::Regions(const Context& context, const TourSpec& spec, RegionsSettings settings)
    : context_(context),
      spec_(spec),
      settings_(std::move(settings)),
      fixed_(fixed_neighbours(spec.instance().size + int{spec.open()}, spec.fixed_edges())),
      whole_(graph_without_candidates(spec, fixed_)),
      costs_(context.communicator, context.placement, spec),
      planner_(costs_, settings_.goal),
      failed_(whole_.cities),
      graphs_(spec, context.placement.threads) {}

bool Regions::initialise(const Interrupted& interrupted) {
  const Stopwatch watch;
  const bool complete = make_first_tour(interrupted);
  costs_.record_first_tour(watch.seconds());
  if (!settings_.warm_start.empty()) offer_tour(cycle_of(spec_, settings_.warm_start));
  evaluations_ = 1;
  return complete;
}

bool Regions::make_first_tour(const Interrupted& interrupted) {
  if (whole_.metric.norm == Norm::kMatrix) {
    const CandidateGraph& graph = graphs_.plain();
    ChainedSearch search({graph.view()}, greedy_tour(graph.view()));
    search.descend_from_long_edges();
    set_tour(graph.from_graph(search.order()));
    return true;
  }
  const Random random({context_.seed}, 0, Purpose::kSampling);
  RegionPass pass(context_, whole_, first_partition(whole_, random, context_.placement.threads),
                  {{PassSolver::kGreedy}}, workers_for(PassSolver::kGreedy), failed_);
  bool complete = pass.advance() == Advance::kComplete;
  while (!complete && !interrupted()) complete = pass.advance() == Advance::kComplete;
  set_tour(pass.finish().value().cycle);
  return complete;
}

void Regions::take_over(const Tour& tour, int population) {
  set_tour(cycle_of(spec_, tour));
  history_.converged_population = population;
}

Advance Regions::advance(std::int64_t /*generation*/, double seconds) {
  if (!run_) begin_pass(choose_pass(seconds));
  const Stopwatch watch;
  const Advance advanced = run_->advance();
  context_.timing.evaluate += watch.seconds();
  const bool is_over = advanced == Advance::kComplete ||
                       (advanced == Advance::kPartial && ends_early(seconds + watch.seconds()));
  if (is_over) finish_pass();
  return is_over ? Advance::kComplete : advanced;
}

bool Regions::ends_early(double seconds) {
  const double step_seconds = since_step_.lap();
  const bool is_planned = passes().size() >= settings_.schedule.size() && !settings_.goal.population;
  if (!is_planned || !settings_.goal.seconds) return false;
  const double left = *settings_.goal.seconds - seconds;
  const auto on_root = [&](bool holds) {
    return context_.communicator.any(context_.communicator.is_root() && holds);
  };
  if (run_->is_in_last_stage()) return planner_.is_slow_to_save(pass_) && on_root(left < step_seconds);

  // A population that is far from converging at the deadline is of no use, while a smaller one may still
  // converge.
  constexpr double kMaxOverrun = 1.5;
  const std::optional<double> forecast = run_->forecast();
  if (!forecast || !on_root(*forecast > kMaxOverrun * left)) return false;
  costs_.record_pass(pass_, 1, since_pass_began_.seconds() + *forecast);
  return true;
}

Pass Regions::choose_pass(double seconds) {
  if (passes().size() < settings_.schedule.size()) return settings_.schedule[passes().size()];
  const Bytes text = context_.communicator.broadcast(
      to_bytes(to_string({planner_.next_pass(history_, lengths_.long_edges(), seconds)})));
  return parse_schedule(to_text(text)).front();
}

void Regions::begin_pass(const Pass& pass) {
  pass_ = pass;
  since_pass_began_ = {};
  since_step_ = {};
  is_resumed_pass_ = false;
  const int region_cities = pass.is_whole() ? spec_.graph_cities() : pass.cities;
  const PassSettings settings{pass, Hash().add(context_.seed).add(passes().size()).value(),
                              settings_.children.value_or(children_for(region_cities)),
                              settings_.adoption.value_or(kUsualAdoption)};
  if (!pass.is_whole()) {
    Partition partition =
        partition_by_cells(whole_, cycle_, pass.cities, pass.coarseness,
                           Random({settings.seed}, 0, Purpose::kSampling), context_.placement.threads);
    run_ = std::make_unique<RegionPass>(context_, whole_, std::move(partition), settings,
                                        workers_for(pass.solver), failed_);
  } else if (pass.solver == PassSolver::kEax) {
    gpu_workers_.reset();  // their pools hold memory
    run_ = evolve_whole_tour(context_, spec_, cycle_, settings);
  } else {
    run_ = search_whole_tour(graphs_, cycle_, settings);
  }
  context_.timing.breed += since_pass_began_.seconds();
}

bool Regions::finish_pass() {
  if (!run_) return false;
  const Stopwatch watch;
  std::optional<PassOutcome> outcome = std::exchange(run_, nullptr)->finish();
  if (!outcome) return false;
  const Cost before = lengths_.total();
  offer_tour(std::move(outcome->cycle));
  evaluations_ = outcome->evaluations;
  pass_.done = outcome->done;
  history_.record(
      pass_, static_cast<double>(before - lengths_.total()) / static_cast<double>(std::max<Cost>(before, 1)));
  settings_.on_pass(passes());
  if (!is_resumed_pass_) costs_.record_pass(pass_, outcome->fraction_solved, since_pass_began_.seconds());
  context_.timing.transfer += watch.seconds();
  return true;
}

void Regions::offer_tour(Cycle cycle) {
  const EdgeLengths lengths(whole_, cycle, context_.placement.threads);
  if (lengths.total() > lengths_.total()) return;
  cycle_ = std::move(cycle);
  lengths_ = lengths;
}

void Regions::set_tour(Cycle cycle) {
  cycle_ = std::move(cycle);
  lengths_ = {whole_, cycle_, context_.placement.threads};
}

WorkerThreads& Regions::workers_for(PassSolver solver) {
  const Placement& placement = context_.placement;
  const bool on_gpu = solver == PassSolver::kEax && placement.on_gpu();
  std::optional<WorkerThreads>& workers = on_gpu ? gpu_workers_ : thread_workers_;
  if (!workers) workers.emplace(on_gpu ? workers_by_device(placement) : workers_by_thread(placement));
  return *workers;
}

std::vector<SearchStatus> Regions::status() {
  if (!context_.communicator.is_root()) return {};
  const Cost length = std::min(lengths_.total(), run_ ? run_->length_so_far() : kForbidden);
  const Schedule& schedule = settings_.schedule;
  const bool finished =
      schedule.empty() ? planner_.is_finished(history_) : passes().size() >= schedule.size();
  return {{length, static_cast<double>(length), 0, evaluations_,
           finished && !settings_.goal.outlasts_convergence}};
}

Individual Regions::best() {
  const Cost of_pass = run_ ? run_->length_so_far() : kForbidden;
  if (of_pass < lengths_.total()) return {of_pass, to_bytes(spec_.canonical(run_->tour_so_far()))};
  return {lengths_.total(), to_bytes(spec_.canonical(cycle_))};
}

std::uint64_t Regions::hash() { return Hash().add(Hash().add(bytes_of(cycle_)).value()).value(); }

bool Regions::has_saved(ByteView part) { return ByteReader(part).get<std::int64_t>() == kRegionsMark; }

Bytes Regions::save(int /*part*/) {
  if (!context_.communicator.is_root()) return {};
  ByteWriter writer;
  writer.put(kRegionsMark).put_array(cycle_).put_array(failed_);
  writer.put_array(to_string(passes())).put_array(history_.gains).put(history_.converged_population);
  writer.put_array(run_ ? to_string({pass_}) : "").put_array(run_ ? run_->save() : Bytes());
  return writer.take();
}

void Regions::load(int /*part*/, Bytes saved) {
  saved = context_.communicator.broadcast(std::move(saved));
  run_.reset();
  ByteReader reader(saved);
  if (reader.get<std::int64_t>() != kRegionsMark) throw RunError("the checkpoint is of another method");
  Cycle cycle = reader.get_array<int>();
  failed_ = reader.get_array<std::uint16_t>();
  history_ = {stored_schedule(reader.get_string()), reader.get_array<double>(), reader.get<std::int32_t>()};
  if (std::ssize(cycle) != whole_.cities || failed_.size() != cycle.size() ||
      !is_permutation(cycle.data(), whole_.cities) || spec_.violation_in(spec_.canonical(cycle)) ||
      history_.gains.size() != passes().size()) {
    throw RunError("the checkpoint holds something that is not a tour of this problem");
  }
  set_tour(std::move(cycle));
  settings_.on_pass(passes());
  const Schedule in_progress = stored_schedule(reader.get_string());
  if (in_progress.empty()) return;
  if (const std::optional<std::string> obstacle = costs_.obstacle_to(in_progress.front()))
    throw RunError("the checkpoint's pass cannot go on: " + *obstacle);
  begin_pass(in_progress.front());
  run_->load(reader.get_view());
  is_resumed_pass_ = true;
}

}  // namespace Atoll::tsp
