// What a run for a black box writes.
#pragma once

#include "custom/trials/trial_loop.hpp"
#include "io/json.hpp"

namespace Atoll::custom {

inline constexpr const char* kBestFile = "best.json";
inline constexpr const char* kFrontFile = "front.csv";
inline constexpr const char* kEvaluationsFile = "evaluations.csv";

// The tables' columns are the trial, the parameters, the objectives, the constraints, the seconds and the
// failure.
class TrialFiles {
 public:
  // The box must outlive it.
  TrialFiles(const BlackBox& box, std::filesystem::path folder)
      : box_(box), space_(box.parameters), folder_(std::move(folder)) {}

  // best.json, and with several objectives front.csv. Without a feasible point there are neither.
  void write_answer(const BlackBoxAnswer& answer) const;
  void write_evaluations(Journal& journal, const Minimum& minimum) const;

  // For result.json, and for standard output.
  Json fields(const Minimum& minimum) const;
  std::string text(const BlackBoxAnswer& answer) const;

 private:
  Json json_of(const Trial& trial) const;
  std::string header(int constraints) const;
  std::string row(const Trial& trial, int constraints) const;

  const BlackBox& box_;
  Space space_;
  std::filesystem::path folder_;
};

}  // namespace Atoll::custom
