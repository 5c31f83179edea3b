#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "app/command_line.hpp"
#include "io/output_file.hpp"
#include "report/report.hpp"

namespace Atoll {
namespace {

constexpr const char* kExamples = R"(Examples:
  atoll tsp cities.csv                          the shortest tour through a file's points
  atoll tsp usa13509.tsp stop.seconds=10        the best that ten seconds allow
  atoll rank train.txt rank.test=test.txt       a ranking model
  atoll report runs/first runs/second           a page that compares runs
  mpirun --bind-to none -np 4 atoll run job.toml output=runs/job --resume

`atoll keys` lists the config keys. Exit status: 0 finished, 2 bad input, 1 failure, 75 interrupted.)";

JobFactory choose_job(const Config& config) {
  const std::string& problem = config.text("problem");
  if (problem == "custom") config.reject("problem", "run this with the program that defines the problem");
  problem == "tsp" ? check_tsp_keys(config) : check_rank_keys(config);
  return problem == "tsp" ? make_tsp_job : make_rank_job;
}

void write_report(const std::vector<std::string>& folders, std::filesystem::path page) {
  std::vector<RunFiles> runs;
  for (const std::filesystem::path& folder : find_runs({folders.begin(), folders.end()})) {
    runs.push_back(read_run_files(folder));
  }
  if (page.empty()) page = runs.size() == 1 ? runs[0].folder / "report.html" : "comparison.html";
  write_file(page, runs.size() == 1 ? run_report(runs[0]) : comparison_report(runs));
  fmt::print("{}\n", page.string());
}

void add_report_command(CLI::App& app, const Communicator& communicator) {
  CLI::App* const command =
      app.add_subcommand("report", "Write an HTML page about a run, or comparing several");
  const auto folders = std::make_shared<std::vector<std::string>>();
  const auto page = std::make_shared<std::string>();
  command->add_option("DIR", *folders, "Run folders, or a folder of them")->required();
  command->add_option("-o,--output", *page, "The page; by default DIR/report.html, or comparison.html");
  command->callback([folders, page, &communicator] {
    if (communicator.is_root()) write_report(*folders, *page);
  });
}

void add_commands(CLI::App& app, Invocation& invocation) {
  add_config_command(app, choose_job, invocation);
  add_file_command(
      app, {"tsp", "Find the shortest tour of a TSPLIB, CSV or matrix file", "FILE", "tsp", "tsp.file"},
      choose_job, invocation);
  add_file_command(app, {"rank", "Learn a ranking model", "TRAIN", "rank", "rank.train"}, choose_job,
                   invocation);
  add_tsp_commands(app, invocation);
  add_rank_commands(app, invocation);
  add_report_command(app, invocation.communicator);
  app.footer(kExamples);
}

}  // namespace
}  // namespace Atoll

int main(int argc, char** argv) {
  return Atoll::run_program(
      argc, argv, "A genetic-algorithm solver for GPU clusters: shortest tours and learning to rank.",
      Atoll::add_commands);
}
