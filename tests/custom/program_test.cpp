// What a user's program is told, and how its answer is read.
#include <gmock/gmock.h>

#include <map>
#include <thread>

#include "custom/trials/evaluator.hpp"

namespace Atoll::custom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> arguments_of(const std::vector<std::string>& words) {
  const Space space({{"x", 0, 1}, Parameter::choice("kind", {"{x}; rm y"}), Parameter::order("p", 3)});
  return Command(words, space).arguments_for({0.1, 0, 2, 0, 1});
}

TEST(Command, FillsInNamesAndLeavesOtherBraces) {
  EXPECT_THAT(arguments_of({"--x={x}", "{kind}", "{p}", "${x} {{x}} {{y}} { print } {}", R"({"x":{x}})"}),
              ElementsAre("--x=0.1", "{x}; rm y", "2,0,1", "${x} {x} {y} { print } {}", R"({"x":0.1})"));
}

TEST(Command, RefusesAMisspeltNameAndAnUnusedParameter) {
  EXPECT_THAT([] { arguments_of({"{x}{kind}{p}{xx}"}); },
              testing::ThrowsMessage<OptionError>(HasSubstr("'{xx}' is no parameter")));
  EXPECT_THAT([] { arguments_of({"{x}{p}"}); },
              testing::ThrowsMessage<OptionError>(HasSubstr("never told 'kind'")));
}

TEST(ProgramOutput, IsItsLastLineOfNumbers) {
  for (const char* const output : {"step 1\n1.5 -20\n\n", "50%\r1.5\t-2e1\r\n", "[1.5, -20]", "(+1.5, -20.0)",
                                   " 1.5D+00 -2.0D+01", "1.5,-20", "0.15+001 -2d1"})
    EXPECT_EQ(parse_values(last_line(output)), (std::vector{1.5, -20.0})) << output;
  for (const char* const output : {"", "loss: 3", "3 ms", "1,,2", "1.5\ndone", "0x10", "1e", "1-100"})
    EXPECT_EQ(parse_values(last_line(output)), std::nullopt) << output;
}

// The cards are made up: the program only prints the one that it is given.
TEST(Evaluator, GivesEachRunningProgramACardOfItsOwn) {
  const std::filesystem::path locks = testing::TempDir() + "cards-" + std::to_string(getpid());
  std::filesystem::create_directory(locks);
  BlackBox box{{{"x", 0, 1}}};
  box.command = {
      "sh", "-ec",
      "mkdir $CUDA_VISIBLE_DEVICES; sleep 0.01; rmdir $CUDA_VISIBLE_DEVICES; echo $CUDA_VISIBLE_DEVICES",
      "{x}"};
  box.directory = locks;
  setenv("CUDA_VISIBLE_DEVICES", "4,5,6,7", 1);
  const Space space(box.parameters);
  Placement placement;
  placement.gpus = {0, 2, 3};
  Evaluator evaluator(box, space, placement, placement.gpus);

  std::mutex mutex;
  std::map<double, int> trials_by_card;
  const auto work = [&] {
    evaluator.evaluate(std::vector(10, Trial{0, {0.5}}), {}, [&](const Trial& trial) {
      const std::lock_guard lock(mutex);
      ++trials_by_card[trial.values.empty() ? -1 : trial.values[0]];
    });
  };
  {
    std::vector<std::jthread> workers;
    workers.reserve(evaluator.workers());
    for (int worker = 0; worker < evaluator.workers(); ++worker) workers.emplace_back(work);
  }
  unsetenv("CUDA_VISIBLE_DEVICES");
  std::filesystem::remove(locks);
  EXPECT_THAT(trials_by_card, ElementsAre(testing::Key(4), testing::Key(6), testing::Key(7)));
}

}  // namespace
}  // namespace Atoll::custom
