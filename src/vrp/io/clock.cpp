#include "vrp/io/clock.hpp"

#include <fmt/core.h>

#include <cmath>
#include <regex>

#include "io/headings.hpp"
#include "io/numbers.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::vrp {
namespace {

constexpr double kHalfDay = 12 * kHour;
constexpr double kMaxHours = 48;
// The library's matching is recursive.
constexpr std::size_t kMaxLength = 200;

// In capitals, with plain blanks and dashes.
std::string plain(std::string_view text) {
  static const std::regex blanks("\u00A0|\u202F");
  static const std::regex dashes("\u2013|\u2014|\u2212");
  if (text.size() > kMaxLength) throw InputError(quote(text) + " is too long to be a time");
  return std::regex_replace(std::regex_replace(to_upper(trim(text)), blanks, " "), dashes, "-");
}

double number_in(const std::ssub_match& part) { return parse_number(part.str()).value_or(0); }

struct Time {
  double seconds;  // from the start of its half of the day, if it names one
  char half = 0;   // A or P

  double in(char other) const {
    return other == 0 ? seconds : std::fmod(seconds, kHalfDay) + (other == 'P' ? kHalfDay : 0);
  }
};

// `half` is one that the context gives.
Time parse_time(const std::string& text, std::string_view original, char half = 0) {
  static const std::regex form(
      R"( *(\d\d?)(?:([:H.])([0-5]\d)(?::([0-5]\d)(?:\.0+)?)?|\.0)? *(?:([AP])\.?M?\.?|H|UHR)? *)");
  if (trim(text) == "NOON") return {kHalfDay, 'P'};
  if (trim(text) == "MIDNIGHT") return {kHalfDay, 'A'};
  std::smatch parts;
  if (!std::regex_match(text, parts, form))
    throw InputError(quote(original) + " is no time of day; write one as in 9:30, 14:00 or 2 pm");
  const Time time{number_in(parts[1]) * kHour + number_in(parts[3]) * kMinute + number_in(parts[4]),
                  parts[5].matched ? *parts[5].first : '\0'};
  if (parts[2] == "." && time.half == 0 && half == 0 && parts[3] != "00")
    throw InputError(quote(original) + " may have minutes or a fraction of an hour; write it as in 9:30");
  if (time.seconds >= (time.half == 0 ? kMaxHours * kHour : kHalfDay + kHour))
    throw InputError(quote(original) + " has too many hours; write a time as in 9:30, 14:00 or 2 pm");
  return time;
}

// In "2-4 pm" the half is that of both, and in "11-1 pm" and "9 am-5" it is not.
Day::Window parse_span(const std::string& first, const std::string& last, std::string_view original) {
  const Time closing = parse_time(last, original);
  const Time opening = parse_time(first, original, closing.half);
  double closes = closing.in(closing.half);
  double opens = opening.in(opening.half);
  if (opening.half == 0 && closing.half == 'P' && opening.in('P') <= closes) opens = opening.in('P');
  if (closing.half == 0 && opening.half != 0 && closes < opens && closes > 0) closes += kHalfDay;
  return window_between(opens, closes);
}

template <class Read>
bool succeeds(const Read& read) {
  try {
    return read();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::optional<double> time_unit_of(std::string_view heading) {
  const std::vector<std::string> words = words_of(heading);
  const auto has = [&](Keywords keywords) {
    return std::ranges::find_first_of(words, keywords) != words.end();
  };
  if (has({"HH", "MM"})) return std::nullopt;
  if (has({"MIN", "MINS", "MINUTE", "MINUTES"})) return kMinute;
  if (has({"SEC", "SECS", "SECONDS"}) || (words.size() > 1 && words.back() == "S")) return 1;
  if (has({"H", "HR", "HRS", "HOUR", "HOURS"})) return kHour;
  return std::nullopt;
}

double parse_duration(std::string_view text, double unit) {
  static const std::regex clock(R"((?:0 DAYS )?(\d+):([0-5]\d)(?::([0-5]\d))?)");
  static const std::regex words(
      R"((?:([\d.,]+) *H(?:RS?|OURS?)? *)?(?:([\d.,]+) *(?:M|MINS?\.?|MINUTES?|')? *)??(?:([\d.,]+) *S(?:ECS?|ECONDS?)?)?)");
  const std::string upper = plain(text);
  if (const std::optional<double> number = parse_number(upper); number && *number >= 0) return *number * unit;
  std::smatch parts;
  const auto is_read = [](const std::ssub_match& part) { return !part.matched || is_number(part.str()); };
  if ((!std::regex_match(upper, parts, clock) && !std::regex_match(upper, parts, words)) || upper.empty() ||
      !std::all_of(parts.begin() + 1, parts.end(), is_read))
    throw InputError(quote(text) + " is no length of time; write one as in 10 min, 1h30 or 0:10");
  return number_in(parts[1]) * kHour + number_in(parts[2]) * kMinute + number_in(parts[3]);
}

std::string ClockReader::without_dates(std::string_view text) {
  static const std::regex date(R"((\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}|\d\d?\.\d\d?\.\d{4})(T|,? +))");
  const std::string upper = plain(text);
  for (std::sregex_iterator found(upper.begin(), upper.end(), date); found != std::sregex_iterator();
       ++found) {
    if (date_.empty()) date_ = (*found)[1];
    if (date_ != (*found)[1]) {
      throw InputError(
          fmt::format("{} is on another day than {}; plan one day, and write 26:00 for 2 am of the next",
                      quote(text), date_));
    }
  }
  return std::regex_replace(upper, date, "");
}

double ClockReader::time(std::string_view text, std::optional<double> unit) {
  if (const std::optional<double> number = parse_number(text); unit && number && *number >= 0)
    return *number * *unit;
  const Time time = parse_time(without_dates(text), text);
  return time.in(time.half);
}

std::vector<Day::Window> ClockReader::windows(std::string_view text) {
  static const std::regex any(R"(ANY( ?TIME)?|ALL DAY|-)");
  static const std::regex separator(R"([;,/&|+\n]| AND | OR )");
  static const std::regex span(R"((?: *FROM)?(.+?)(?:-|\.\.| TO | UNTIL )(.+))");
  static const std::regex one_end(R"( *(?:(BEFORE|BY|UNTIL|<)|AFTER|FROM|>)(.+))");
  const std::string upper = without_dates(text);
  std::vector<Day::Window> found;
  if (std::regex_match(upper, any)) return found;
  for (std::sregex_token_iterator token(upper.begin(), upper.end(), separator, -1);
       token != std::sregex_token_iterator(); ++token) {
    const std::string piece = *token;
    std::smatch parts;
    if (trim(piece).empty()) continue;
    if (std::regex_match(piece, parts, span)) {
      found.push_back(parse_span(parts[1], parts[2], text));
    } else if (std::regex_match(piece, parts, one_end)) {
      const Time time = parse_time(parts[2], text);
      found.push_back(parts[1].matched ? window_between(0, time.in(time.half))
                                       : Day::Window{time.in(time.half)});
    } else {
      throw InputError(quote(text) +
                       " is no span of time; write one as in 9:00-12:00, 2-4 pm or before 11:00");
    }
  }
  return found;
}

Day::Window window_between(double opens, double closes) {
  if (closes == 0) closes = 2 * kHalfDay;
  if (closes < opens) {
    throw InputError(
        fmt::format("{} to {} ends before it begins; add pm, or write 26:00 for 2 am of the next day",
                    clock_text(opens, false), clock_text(closes, false)));
  }
  return {opens, closes};
}

bool shows_clock(std::string_view text) {
  static const std::regex clock(R"((^|[^\d])\d\d?(:[0-5]\d| ?[AP]\.?M\b))");
  return text.size() <= kMaxLength && std::regex_search(plain(text), clock);
}

bool is_time_of_day(std::string_view text) {
  return shows_clock(text) && succeeds([&] { return ClockReader().time(text) >= 0; });
}

bool is_span(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos &&
         succeeds([&] { return !ClockReader().windows(text).empty(); });
}

std::string clock_text(double seconds, bool with_seconds) {
  const double whole = std::floor(seconds + 1e-6);
  const std::string text = fmt::format("{:02.0f}:{:02.0f}", std::floor(whole / kHour),
                                       std::floor(std::fmod(whole, kHour) / kMinute));
  return with_seconds ? fmt::format("{}:{:02.0f}", text, std::fmod(whole, kMinute)) : text;
}

}  // namespace Atoll::vrp
