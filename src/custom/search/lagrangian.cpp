#include "custom/search/lagrangian.hpp"

#include <cmath>
#include <numeric>

namespace Atoll::custom {
namespace {

// A sample that is one spread past a border pays about this many spreads of the Lagrangian. At a vertex that
// has none, so a share of the term's own spread counts too.
constexpr double kPenaltyScale = 2;
constexpr double kOwnShare = 0.05;
constexpr double kTrustInEstimate = 0.4;
constexpr double kMultiplierRate = 0.2;
// In spreads. A mean that is far from a border would otherwise wind its multiplier up.
constexpr double kMaxCountedDistance = 2;

// The mean absolute deviation of the samples that did not fail.
template <class ValueOf>
double spread_of(std::span<const Candidate> samples, const ValueOf& value_of) {
  std::vector<double> values;
  for (const Candidate& sample : samples) {
    if (!sample.values.empty()) values.push_back(value_of(sample.values));
  }
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double spread = 0;
  for (const double value : values) spread += std::abs(value - mean) / count;
  return spread;
}

}  // namespace

std::vector<int> ranking_by(const std::vector<double>& merits) {
  std::vector<int> ranking(merits.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, {}, [&](int sample) { return merits[sample]; });
  return ranking;
}

void Lagrangian::move_towards(std::span<const double> multipliers) {
  for (std::size_t index = 0; index < terms_.size(); ++index)
    terms_[index].multiplier = std::lerp(terms_[index].multiplier, multipliers[index], kTrustInEstimate);
}

double Lagrangian::merit(std::span<const double> values) const {
  if (values.empty()) return kWorst;
  double merit = values[0];
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const Term& term = terms_[index];
    if (term.penalty == 0) continue;
    const double counted = std::max(values[1 + index], -term.multiplier / term.penalty);
    merit += counted * (term.multiplier + term.penalty * counted / 2);
  }
  return std::isfinite(merit) ? merit : kWorst;
}

void Lagrangian::scale_to(std::span<const Candidate> samples) {
  for (const Candidate& sample : samples) {
    if (!sample.values.empty()) terms_.resize(sample.values.size() - 1);
  }
  if (terms_.empty()) return;
  const double spread = spread_of(samples, [&](const std::vector<double>& values) {
    double sum = values[0];

    for (std::size_t index = 0; index < terms_.size(); ++index)
      sum += terms_[index].multiplier * values[1 + index];
    return sum;
  });
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    Term& term = terms_[index];
    const double own =
        spread_of(samples, [&](const std::vector<double>& values) { return values[1 + index]; });
    const double penalty =
        kPenaltyScale * (spread > 0 ? spread + kOwnShare * term.multiplier * own : own) / own / own;
    if (!(penalty > 0 && std::isfinite(penalty))) continue;
    term.penalty = penalty;
    term.spread = own;
  }
}

void Lagrangian::adapt(std::span<const Candidate> samples, std::span<const int> ranking) {
  const std::span<const int> selected = ranking.first(ranking.size() / 2);
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    Term& term = terms_[index];
    double mean = 0;
    for (const int sample : selected) {
      const std::vector<double>& values = samples[sample].values;
      if (!values.empty()) mean += values[1 + index] / static_cast<double>(selected.size());
    }
    const double reach = kMaxCountedDistance * term.spread;
    term.multiplier =
        std::max(0.0, term.multiplier + kMultiplierRate * term.penalty * std::clamp(mean, -reach, reach));
  }
}

}  // namespace Atoll::custom
