#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "api/checks.hpp"
#include "api/custom_session.hpp"
#include "run/job.hpp"
#include "run/results.hpp"

namespace Atoll {
namespace {

void write_answer(const CustomAnswer& answer, const std::filesystem::path& folder) {
  const Json genome = std::visit([](const auto& genes) { return Json(genes); }, answer.genome);
  write_json(folder / "best.json", {{"fitness", answer.fitness}, {"genome", genome}});
}

JobOutput run_custom(const Definition& definition, const Options& options, Session& session,
                     const std::filesystem::path& folder) {
  CustomResult result =
      solve(definition, options, session, [&](const CustomAnswer& best) { write_answer(best, folder); });
  if (!session.communicator().is_root()) return {std::move(result.run)};

  write_answer(result, folder);
  const std::string genes =
      std::visit([](const auto& genome) { return fmt::format("{}", fmt::join(genome, " ")); }, result.genome);
  return {std::move(result.run),
          {{"best", result.fitness}},
          fmt::format("fitness {}\ngenome {}\n", result.fitness, genes)};
}

}  // namespace

Job custom_job(const std::function<Definition(const std::string&)>& define, bool has_kernel) {
  const auto check = [has_kernel](const Config& /*config*/, Options& options) {
    if (!has_kernel) restrict_to_cpu(options);
    check_common_options(options);
  };
  const auto run = [define](const Config& config, const Options& options, Session& session,
                            const std::filesystem::path& folder) {
    return run_custom(define(config.settings().custom_file.value_or("")), options, session, folder);
  };
  return {check, run};
}

}  // namespace Atoll
