#include <CLI/CLI.hpp>

#include "cli/command_line.hpp"

namespace Atoll {
namespace {

constexpr const char* kExamples = R"(Examples:
  atoll tsp cities.csv                          the shortest tour through a file's points
  atoll tsp usa13509.tsp stop.seconds=10        the best that ten seconds allow
  atoll bound cities.csv                        a length that no tour falls below
  atoll batch instances.txt                     a tour for each line of points
  atoll rank train.txt rank.test=test.txt       a ranking model
  atoll fuse qrels.txt bm25.run dense.run       weights that combine search runs
  atoll report runs/first runs/second           a page that compares runs
  mpirun --bind-to none -np 4 atoll run job.toml output=runs/job --resume

`atoll keys` lists the config keys. Exit status: 0 finished, 2 bad input, 1 failure, 75 interrupted.)";

Job choose_job(const Config& config) {
  const std::string& problem = config.text("problem");
  if (problem == "custom") config.reject("problem", "run this with the program that defines the problem");
  if (problem == "batch") return batch_job();
  if (problem == "fuse") return fusion_job();
  return problem == "tsp" ? tsp_job() : rank_job();
}

void add_commands(CLI::App& app, Invocation& invocation) {
  add_config_command(app, choose_job, invocation);
  add_file_command(
      app, {"tsp", "Find the shortest tour of a TSPLIB, CSV or matrix file", "FILE", "tsp", "tsp.file"},
      choose_job, invocation);
  add_batch_command(app, choose_job, invocation);
  add_file_command(app, {"rank", "Learn a ranking model", "TRAIN", "rank", "rank.train"}, choose_job,
                   invocation);
  add_fuse_command(app, choose_job, invocation);
  add_tsp_commands(app, invocation);
  add_rank_commands(app, invocation);
  add_metrics_command(app, invocation);
  add_report_command(app, invocation);
  app.footer(kExamples);
}

}  // namespace
}  // namespace Atoll

int main(int argc, char** argv) {
  return Atoll::run_program(
      argc, argv, "A genetic-algorithm solver for GPU clusters: shortest tours and learning to rank.",
      Atoll::add_commands);
}
