#include "vrp/io/clock.hpp"

#include "tests/common/testing.hpp"

namespace Atoll::vrp {
namespace {

TEST(Clock, ReadsTimesAsPeopleWriteThem) {
  const std::pair<const char*, double> hours[] = {{"9:30", 9.5},
                                                  {"09:30:00", 9.5},
                                                  {"9h30", 9.5},
                                                  {"9.30 am", 9.5},
                                                  {"2 pm", 14},
                                                  {"2PM", 14},
                                                  {"2:00\u202FPM", 14},
                                                  {"2 p.m.", 14},
                                                  {"12 am", 0},
                                                  {"12:30 pm", 12.5},
                                                  {"noon", 12},
                                                  {"9", 9},
                                                  {"9.0", 9},
                                                  {"14 Uhr", 14},
                                                  {"26:00", 26},
                                                  {"2026-12-31 09:30", 9.5},
                                                  {"2026-12-31T09:30:00", 9.5},
                                                  {"12/31/2026 2:00 PM", 14}};
  for (const auto& [text, hour] : hours) EXPECT_EQ(ClockReader().time(text), hour * kHour) << text;
  EXPECT_EQ(ClockReader().time("570", kMinute), 9.5 * kHour);
  for (const char* const text : {"9.30", "9.5", "930", "0.375", "13 pm", "9:75", "morning", "9:30+02:00", ""})
    EXPECT_THROW(ClockReader().time(text), InputError) << text;
}

TEST(Clock, TimesOfTwoDaysAreRefused) {
  ClockReader reader;
  reader.time("2026-12-30 09:00");
  EXPECT_REFUSED(reader.time("2026-12-31 09:00"), "is on another day");
}

TEST(Clock, ReadsWindows) {
  const std::pair<const char*, std::vector<double>> cases[] = {
      {"9:00-12:00", {9, 12}},
      {"9 – 12", {9, 12}},
      {"2-4 pm", {14, 16}},
      {"11-1 pm", {11, 13}},
      {"9am to 5", {9, 17}},
      {"9-11am", {9, 11}},
      {"10-12 pm", {10, 12}},
      {"18:00-0:00", {18, 24}},
      {"8-10; 15-17", {8, 10, 15, 17}},
      {"before 11", {0, 11}},
      {"after 2pm", {14, kUnlimited}},
      {"any", {}},
      {"6 pm - midnight", {18, 24}},
      {"2026-12-31 09:00 - 2026-12-31 12:00", {9, 12}}};
  for (const auto& [text, hours] : cases) {
    std::vector<double> read;
    for (const Day::Window& window : ClockReader().windows(text))
      read.insert(read.end(), {window.opens / kHour, window.closes / kHour});
    EXPECT_EQ(read, hours) << text;
  }
  for (const char* const text : {"9:00", "9-5", "22:00-2:00", "AM", "9-"})
    EXPECT_THROW(ClockReader().windows(text), InputError) << text;
}

TEST(Clock, ReadsLengthsOfTime) {
  const std::pair<const char*, double> minutes[] = {{"10", 10},     {"10 min", 10},         {"10m", 10},
                                                    {"1h30", 90},   {"1 h 30 min", 90},     {"1.5 hours", 90},
                                                    {"0:10", 10},   {"00:10:30", 10.5},     {"90 s", 1.5},
                                                    {"2m30s", 2.5}, {"0 days 00:10:00", 10}};
  for (const auto& [text, length] : minutes)
    EXPECT_EQ(parse_duration(text, kMinute), length * kMinute) << text;
  for (const char* const text : {"-5", "ten", "5-10", "1..2 h", ""})
    EXPECT_THROW(parse_duration(text, kMinute), InputError) << text;
}

}  // namespace
}  // namespace Atoll::vrp
