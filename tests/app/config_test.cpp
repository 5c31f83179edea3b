#include "app/config/config.hpp"

#include "custom/app/black_box_mode.hpp"
#include "custom/minimise.hpp"
#include "rank/app/keys.hpp"
#include "rank/checks.hpp"
#include "tests/common/problems.hpp"
#include "tests/common/testing.hpp"
#include "tsp/app/keys.hpp"
#include "tsp/checks.hpp"

namespace Atoll {
namespace {

Config from_toml(const std::string& text) {
  Config config(all_problems().keys());
  config.read_toml("problem = \"tsp\"\n" + text, "/jobs/a.toml");
  all_problems().choose_mode(config);
  return config;
}

CommonOptions options_of(const Config& config) {
  CommonOptions options;
  config.fill(option_keys(options));
  return options;
}

Config from_word(const std::string& word) {
  Config config = from_toml("");
  config.override_with(word);
  return config;
}

TEST(Config, AFaultNamesFileLineValueAndRemedy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[ga]\npopulaton = 5", "a.toml:3: unknown key 'ga.populaton'; did you mean 'ga.population'?"},
      {"population = 5", "a.toml:2: unknown key 'population'; did you mean 'ga.population'?"},
      {"[stop]\nseed = 5", "did you mean 'seed'?"},
      {"[GA]\nPopulation = 5", "did you mean 'ga.population'?"},
      {"ga.population = 1",
       "a.toml:2: ga.population cannot be '1'; give an integer from 2 to 268435456, or auto"},
      {"ga.population = 10.5", "cannot be '10.5'"},
      {"ga.mutation_rate = nan", "give a number from 0 to 1"},
      {"ga.mutation_rate = \"0,5\"", "cannot be '0,5'"},
      {"ga.selection = \"best\"", "give one of tournament, roulette"},
      {"seed = true", "seed cannot be 'true'"},
      {"seed = -1", "give an integer from 0"},
      {"gpus = []", "give a list of integers"},
      {"stop.walltime = \"1h\"", "give seconds or HH:MM:SS"},
      {"tsp.file = \"\"", "give a path"},
      {"tsp.file = [\"a\", \"b\"]", "a.toml:2: 'tsp.file' cannot be this list"},
      {"tsp.file = \"a\\u0000b\"", "give a path"},
      {"rank.train = \"x\"", "a.toml:2: rank.train = \"/jobs/x\": this key does not apply"},
      {"ga.selection = roulette", "with text in quotes"},
      {"é = 1", "a.toml:2:"},
      {"seed = 1 é", "a.toml:2:"},
      {"tsp.start = \"\"\"\\\n é\"\"\"", "a.toml:3: a continued line must begin with ASCII"},
      {"seed = 1\nseed = 2", "a.toml:3:"},
      {"seed = 99999999999999999999", "a.toml:2:"},
      {std::string(9000, '.'), "a.toml:2: this line is too long"},
  };
  for (const auto& fault : cases) EXPECT_REFUSED(from_toml(fault.first), fault.second);
}

TEST(Config, AMissingProblemIsNamed) {
  Config config(all_problems().keys());
  EXPECT_REFUSED(all_problems().choose_mode(config), "problem is not set");
}

TEST(Config, ValuesAreReadAsPeopleWriteThem) {
  EXPECT_EQ(options_of(from_toml("ga.population = 1e6")).ga.population, 1'000'000);
  EXPECT_EQ(options_of(from_toml("ga.population = 0x1_00")).ga.population, 256);
  EXPECT_EQ(options_of(from_toml("ga = { population = \"64\" }")).ga.population, 64);
  EXPECT_EQ(options_of(from_toml("ga.selection = \"Roulette\"")).ga.selection, Selection::kRoulette);
  EXPECT_EQ(options_of(from_toml("stop.walltime = 01:30:00")).stop.walltime, 5400);
  EXPECT_EQ(options_of(from_toml("stop.walltime = \"48:00:00\"")).stop.walltime, 48 * 3600);
  EXPECT_EQ(options_of(from_toml("stop.target = 0.1234567890123456")).stop.target, 0.1234567890123456);
  EXPECT_EQ(options_of(from_toml("# café\r\nseed = 3\r\n")).seed, 3);
  EXPECT_EQ(options_of(from_word("gpus=[0, 0]")).gpus, std::vector({0, 0}));
  EXPECT_EQ(from_word("tsp.start='New York'").text("tsp.start"), "New York");
}

TEST(Config, TextThatIsNotUtf8IsRefused) {
  EXPECT_REFUSED(from_word("tsp.start=Malm\xF6"), "tsp.start cannot be");
}

TEST(Config, PathsAreRelativeToWhereTheyWereWritten) {
  EXPECT_EQ(from_toml("tsp.file = \"data/a b.tsp\"").text("tsp.file"), "/jobs/data/a b.tsp");
  EXPECT_EQ(from_toml("tsp.file = \"/data/a.tsp\"").text("tsp.file"), "/data/a.tsp");
  EXPECT_EQ(from_word("tsp.file=data/a=b.tsp").text("tsp.file"), "data/a=b.tsp");
}

TEST(Config, TheCommandLineOverridesAndLifts) {
  Config config = from_toml("seed = 2\nstop.seconds = 5\nga.population = 10");
  for (const char* const word : {"seed=3", "stop.seconds=none", "ga.population=auto"})
    config.override_with(word);
  EXPECT_EQ(options_of(config).seed, 3);
  EXPECT_FALSE(config.has("stop.seconds"));
  EXPECT_FALSE(config.has("ga.population"));
}

TEST(Config, WhatIsStoredReadsBackAndLeavesOutTheMachine) {
  const Config config = from_toml("threads = 3\nga.mutation_rate = 0.1\ntsp.start = \"a\\\"\\\\\\n\\u00FC\"");
  Config again(all_problems().keys());
  again.read_toml(config.to_toml(), "config.toml");
  EXPECT_EQ(again.text("tsp.start"), "a\"\\\nü");
  EXPECT_EQ(options_of(again).ga.mutation_rate, 0.1);
  EXPECT_FALSE(again.has("threads"));
}

TEST(Config, APathThatIsNotUtf8IsStoredAsAFileUri) {
  const std::string stored = from_word("tsp.file=/caf\xE9 %41.tsp").to_toml();
  EXPECT_THAT(stored, testing::HasSubstr("file = \"file:///caf%E9%20%2541.tsp\""));
  Config again(all_problems().keys());
  again.read_toml(stored, "checkpoint");
  EXPECT_EQ(again.text("tsp.file"), "/caf\xE9 %41.tsp");
  EXPECT_THAT(from_word("tsp.file=/café %41.tsp").to_toml(), testing::HasSubstr("\"/café %41.tsp\""));
}

// Sets the key in the options of its problem, and checks them as the API does.
void check_with(const Key& key, const Value& value) {
  const auto set = [&](const Keys& keys) { std::ranges::find(keys, key.name, &Key::name)->field.set(value); };
  if (key.section() == "custom") {
    custom::BlackBoxSettings settings;
    settings.box.command = {"true", "{x}"};
    settings.box.parameters = {{.name = "x", .min = 0, .max = 1}};
    set(custom::black_box_keys(settings));
    custom::check_black_box(settings.box, settings.options);
  } else if (key.section() == "rank" || key.section() == "fuse") {
    rank::Settings settings;
    set(rank::ranker_keys(settings) + rank::fusion_keys(settings));
    (key.section() == "rank" ? rank::check_options : rank::check_fusion_options)(settings.options);
  } else {
    tsp::Settings settings;
    set(option_keys(settings.options) + tsp::batch_keys(settings));
    (key.section() == "batch" ? tsp::check_batch_options : tsp::check_options)(settings.options);
  }
}

TEST(Config, TheApiEnforcesTheBoundsOfEveryNumericOption) {
  int refused = 0;
  for (const Key& key : all_problems().keys()) {
    const bool is_integer = key.field.type() == Type::kInteger;
    const bool is_real = key.field.type() == Type::kReal || key.field.type() == Type::kDuration;
    if ((!is_integer && !is_real) || key.name == "checkpoint.seconds") continue;
    for (const double outside : {key.bounds.min - 1, key.bounds.max + 1}) {
      if (is_integer && std::isinf(outside)) continue;
      EXPECT_REFUSED(check_with(key, is_integer ? Value(static_cast<std::int64_t>(outside)) : Value(outside)),
                     key.name + ": it cannot be");
      ++refused;
    }
  }
  EXPECT_GT(refused, 40);
}

TEST(Config, TextThatWouldGrowTooLongToReadBackIsRefused) {
  EXPECT_REFUSED(from_toml("tsp.file = \"" + std::string(1020, 'a') + '"'), "over the limit of 1024 bytes");
  EXPECT_REFUSED(from_word("tsp.start=" + std::string(1025, 'a')), "over the limit of 1024 bytes");
  Config again(all_problems().keys());
  again.read_toml(from_word("tsp.start=" + std::string(1024, '\1')).to_toml(), "checkpoint");
  EXPECT_EQ(again.text("tsp.start"), std::string(1024, '\1'));
}

TEST(Config, AResumeKeepsAutomaticValuesAndRefusesChangedOnesByName) {
  const Config earlier = from_toml("ga.population = 40\nstop.generations = 5");
  Config config = from_word("stop.generations=9");
  config.continue_from(earlier);
  EXPECT_EQ(options_of(config).ga.population, 40);
  EXPECT_EQ(options_of(config).stop.generations, 9);
  EXPECT_REFUSED(from_word("ga.population=41").continue_from(earlier),
                 "ga.population = 41: the run being resumed has 40");
}

}  // namespace
}  // namespace Atoll
