// What every batch reports of its instances' lengths, and of their references.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/json.hpp"
#include "support/observer.hpp"

namespace Atoll {

inline double excess_over(double length, double base) { return length == base ? 0 : length / base - 1; }

// The first cell of an instance's row in lengths.csv: its name, or else its number from 1.
std::string instance_label(const std::string& name, std::int64_t index);

class BatchTally {
 public:
  // An instance that is not solved has no length.
  void add(std::optional<double> length, std::optional<double> reference);

  std::int64_t solved() const { return solved_; }
  // NaN if nothing is solved.
  double mean() const;

  // Of result.json.
  Json fields() const;
  // `answers` is what the batch finds, in the plural, and `file` has a line for each.
  void describe(const std::string& answers, const std::string& file, Observer& observer) const;

 private:
  std::int64_t instances_ = 0;
  std::int64_t solved_ = 0;
  double length_ = 0;
  std::int64_t references_ = 0;
  std::int64_t no_longer_ = 0;  // than their references
  double gap_ = 0;
};

}  // namespace Atoll
