#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "io/output_file.hpp"
#include "report/report.hpp"

namespace Atoll {
namespace {

void write_report(const std::vector<std::string>& folders, std::filesystem::path page) {
  std::vector<RunFiles> runs;
  for (const std::filesystem::path& folder : find_runs({folders.begin(), folders.end()})) {
    runs.push_back(read_run_files(folder));
  }
  if (page.empty()) page = runs.size() == 1 ? runs[0].folder / "report.html" : "comparison.html";
  write_file(page, runs.size() == 1 ? run_report(runs[0]).page : comparison_report(runs));
  fmt::print("{}\n", page.string());
}

}  // namespace

void add_report_command(CLI::App& app, Invocation& invocation) {
  CLI::App* const command =
      app.add_subcommand("report", "Write an HTML page about a run, or comparing several");
  const auto folders = std::make_shared<std::vector<std::string>>();
  const auto page = std::make_shared<std::string>();
  command->add_option("DIR", *folders, "Run folders, or a folder of them")->required();
  command->add_option("-o,--output", *page, "The page; by default DIR/report.html, or comparison.html");
  command->callback([folders, page, &invocation] {
    if (invocation.communicator.is_root()) write_report(*folders, *page);
  });
}

}  // namespace Atoll
