// Times of day and lengths of time, as people write them. All are in seconds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vrp/day.hpp"

namespace Atoll::vrp {

inline constexpr double kMinute = 60;
inline constexpr double kHour = 3600;
inline constexpr double kKilometre = 1000;
inline constexpr double kMile = 1609.344;

// The unit of time that a heading names, as "Service (min)" does.
std::optional<double> time_unit_of(std::string_view heading);

// These throw InputError, which says what to write. `unit` is that of a bare number, if it is known.
// As in 10, 10 min, 1h30 or 0:10.
double parse_duration(std::string_view text, double unit);

// Reads times that must all be of one day, so any dates in them must be the same. Hours go on past 24.
class ClockReader {
 public:
  // As in 9:30, 14:00:00, 2 pm, 9h30 or 9.
  double time(std::string_view text, std::optional<double> unit = {});
  // As in "9:00-12:00; 2-4 pm", "before 11" or "any".
  std::vector<Day::Window> windows(std::string_view text);

 private:
  // In capitals.
  std::string without_dates(std::string_view text);

  std::string date_;
};

// An end at midnight is the next one. Throws InputError if it closes before it opens.
Day::Window window_between(double opens, double closes);

// Whether a text has hours with minutes, or with am or pm.
bool shows_clock(std::string_view text);

// Whether all of a text is such a time, or spans of time.
bool is_time_of_day(std::string_view text);
bool is_span(std::string_view text);

// As in 09:30, or 09:30:15.
std::string clock_text(double seconds, bool with_seconds);

}  // namespace Atoll::vrp
