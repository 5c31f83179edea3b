#include "custom/app/problem.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "app/cli/command_line.hpp"
#include "custom/app/black_box_mode.hpp"
#include "custom/solver.hpp"
#include "include/atoll.hpp"
#include "io/output_file.hpp"

namespace Atoll::custom {
namespace {

class CustomMode : public Mode {
 public:
  CustomMode(Define define, bool has_kernel) : define_(std::move(define)), has_kernel_(has_kernel) {}

  CommonOptions& options() override { return options_; }
  Keys keys() override { return {file_key(file_)}; }

  void check(const Config& /*config*/) override { check_options(options_, has_kernel_); }

  std::vector<std::string> result_files() const override { return {"best.json"}; }

  Output run(const Config& /*config*/, Session& session, const std::filesystem::path& folder) override {
    const auto write_answer = [&](const CustomAnswer& answer) {
      const Json genome = std::visit([](const auto& genes) { return Json(genes); }, answer.genome);
      write_file(folder / "best.json",
                 json_text({{"fitness", answer.fitness}, {"genome", genome}}, 2) + "\n");
    };
    const CustomAnswer answer = evolve(define_(file_.value_or("")), options_, session, write_answer);
    if (!session.communicator().is_root()) return {};
    write_answer(answer);
    const std::string genes = std::visit(
        [](const auto& genome) { return fmt::format("{}", fmt::join(genome, " ")); }, answer.genome);
    return {{{"best", answer.fitness}}, fmt::format("fitness {}\ngenome {}\n", answer.fitness, genes)};
  }

  Captions captions(const Json& /*result*/) const override { return {.program = "PROGRAM"}; }

 private:
  Define define_;
  bool has_kernel_;
  CommonOptions options_;
  std::optional<std::filesystem::path> file_;
};

Problem solved_by_command(MakeMode make_mode) {
  Problem problem{"custom", std::move(make_mode)};
  problem.command = {
      "solve", "Solve the problem, without a config file", "FILE", "custom.file", "", /*is_optional=*/true};
  return problem;
}

}  // namespace

Problem problem() {
  return {"custom", [] { return make_black_box_mode({}, Caller::kAtoll); }};
}

}  // namespace Atoll::custom

int Atoll::solve(int argc, char** argv, const Define& define, bool has_kernel) {
  return run_program(
      argc, argv,
      {custom::solved_by_command([&] { return std::make_unique<custom::CustomMode>(define, has_kernel); })});
}

int Atoll::solve(int argc, char** argv, const BlackBox& box) {
  return run_program(
      argc, argv,
      {custom::solved_by_command([&] { return make_black_box_mode(box, custom::Caller::kProgram); })});
}
