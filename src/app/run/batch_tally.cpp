#include "app/run/batch_tally.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <limits>

#include "io/csv.hpp"

namespace Atoll {

std::string instance_label(const std::string& name, std::int64_t index) {
  return name.empty() ? std::to_string(index + 1) : csv_text(name);
}

void BatchTally::add(std::optional<double> length, std::optional<double> reference) {
  // Lengths that differ only by the order of summing count as equal.
  constexpr double kEqualWithin = 1e-12;
  ++instances_;
  if (!length) return;
  ++solved_;
  length_ += *length;
  if (!reference) return;
  const double gap = excess_over(*length, *reference);
  ++references_;
  no_longer_ += gap <= kEqualWithin ? 1 : 0;
  gap_ += gap;
}

double BatchTally::mean() const {
  return solved_ > 0 ? length_ / static_cast<double>(solved_) : std::numeric_limits<double>::quiet_NaN();
}

Json BatchTally::fields() const {
  Json fields{{"best", finite_or_null(mean())}, {"instances", instances_}, {"solved", solved_}};
  if (references_ > 0) {
    fields["references"] = references_;
    fields["no_longer"] = no_longer_;
    fields["gap"] = gap_ / static_cast<double>(references_);
  }
  return fields;
}

void BatchTally::describe(const std::string& answers, const std::string& file, Observer& observer) const {
  if (references_ > 0) {
    observer.note(fmt::format("{} of {} {} are no longer than their references; the mean gap is {:.4f}%",
                              no_longer_, references_, answers,
                              100 * gap_ / static_cast<double>(references_)));
  }
  if (solved_ < instances_) {
    observer.warn(fmt::format("{} of the {} instances are not solved yet; their lines in {} are empty",
                              instances_ - solved_, instances_, file));
  }
}

}  // namespace Atoll
