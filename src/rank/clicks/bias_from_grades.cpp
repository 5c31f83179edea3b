// A mixture of binomials, fitted by expectation maximisation: a document has one of a few appeals, and each
// position has its own mix of them. The fit counts only if the log bears it out and leaves no rival.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "rank/clicks/position_bias.hpp"
#include "rank/clicks/position_groups.hpp"

namespace Atoll::rank {
namespace {

constexpr int kMaxGrades = 5;
constexpr int kRounds = 120;
constexpr std::size_t kSightingsPerGroup = 1500;
constexpr double kLeastRate = 1e-9;
constexpr double kHighestRate = 0.999;
// The fits start from a bias that is the position's click rate to these powers: from none of the fall in the
// clicks being bias, to all of it.
constexpr std::array kStartingPowers{0.0, 0.4, 0.7, 1.0};

// The grades must explain the variance of the clicks, and most documents must clearly have one of them.
constexpr double kMaxDispersion = 1.1;
constexpr double kLeastCertainty = 0.85;
// A fit whose log-likelihood is within this of the best is a rival if its biases differ by this logarithm.
constexpr double kRivalMargin = 5;
constexpr double kMaxDisagreement = 0.2;

// Sightings that are alike.
struct Kind {
  double impressions;
  double clicks;
  double count;
};

using Kinds = std::vector<std::vector<Kind>>;  // by group
using PerGrade = std::array<double, kMaxGrades>;

// An even sample of each group's sightings, in an order that their content decides.
Kinds kinds_by_group(std::span<const Sighting> sightings, const PositionGroups& groups) {
  std::vector<std::vector<std::pair<double, double>>> by_group(groups.size());
  for (const Sighting& one : sightings)
    by_group[groups.group_of(one.position)].emplace_back(one.impressions, one.clicks);
  Kinds kinds(groups.size());
  for (int group = 0; group < groups.size(); ++group) {
    std::ranges::sort(by_group[group]);
    const std::size_t stride = by_group[group].size() / kSightingsPerGroup + 1;
    std::map<std::pair<double, double>, double> counts;
    for (std::size_t index = stride / 2; index < by_group[group].size(); index += stride)
      ++counts[by_group[group][index]];
    for (const auto& [kind, count] : counts) kinds[group].push_back({kind.first, kind.second, count});
  }
  return kinds;
}

double click_rate(const std::vector<Kind>& kinds) {
  double clicks = 0.5;
  double impressions = 1;
  for (const Kind& kind : kinds) {
    clicks += kind.count * kind.clicks;
    impressions += kind.count * kind.impressions;
  }
  return clicks / impressions;
}

class GradeMixture {
 public:
  GradeMixture(const Kinds& kinds, int grades, double power)
      : grades_(grades), shares_(kinds.size()), totals_(kinds.size()) {
    for (const std::vector<Kind>& of_group : kinds)
      bias_.push_back(std::pow(click_rate(of_group) / click_rate(kinds[0]), power));
    for (PerGrade& shares : shares_) shares.fill(1.0 / grades);
    spread_appeals(kinds);
    for (int round = 0; round < kRounds; ++round) {
      expect(kinds);
      maximise();
    }
    expect(kinds);
  }

  const std::vector<double>& bias() const { return bias_; }
  // By the Bayesian information criterion.
  double score() const {
    return likelihood_ - 0.5 * std::log(count_) * grades_ * static_cast<double>(bias_.size());
  }
  bool is_borne_out() const {
    return dispersion_ < kMaxDispersion * count_ && certainty_ > kLeastCertainty * count_;
  }

 private:
  struct Totals {
    PerGrade documents{};
    PerGrade impressions{};
    PerGrade clicks{};
  };

  double rate(std::size_t group, int grade) const {
    return std::clamp(bias_[group] * appeals_[grade], kLeastRate, kHighestRate);
  }

  // Geometrically, from below the usual appeal to near the highest.
  void spread_appeals(const Kinds& kinds) {
    std::vector<double> appeals;
    for (std::size_t group = 0; group < kinds.size(); ++group) {
      for (const Kind& kind : kinds[group])
        appeals.insert(appeals.end(), static_cast<std::size_t>(kind.count),
                       (kind.clicks + 0.5) / (kind.impressions + 1) / bias_[group]);
    }
    std::ranges::sort(appeals);
    const double low = appeals[appeals.size() / 5];
    const double high = appeals[appeals.size() - 1 - appeals.size() / 30];
    for (int grade = 0; grade < grades_; ++grade)
      appeals_[grade] = std::lerp(low, high, std::pow(grade / (grades_ - 1.0), 1.3));
  }

  void expect(const Kinds& kinds) {
    likelihood_ = dispersion_ = certainty_ = count_ = 0;
    for (std::size_t group = 0; group < kinds.size(); ++group) {
      PerGrade prior{};
      PerGrade hit{};
      PerGrade miss{};
      for (int grade = 0; grade < grades_; ++grade) {
        prior[grade] = std::log(shares_[group][grade]);
        hit[grade] = std::log(rate(group, grade));
        miss[grade] = std::log1p(-rate(group, grade));
      }
      totals_[group] = {};
      for (const Kind& kind : kinds[group]) {
        PerGrade odds{};
        for (int grade = 0; grade < grades_; ++grade)
          odds[grade] =
              prior[grade] + kind.clicks * hit[grade] + (kind.impressions - kind.clicks) * miss[grade];
        add(kind, group, std::span(odds).first(grades_));
      }
    }
  }

  // `odds` come as logarithms.
  void add(const Kind& kind, std::size_t group, std::span<double> odds) {
    const double highest = std::ranges::max(odds);
    for (double& each : odds) each = std::exp(each - highest);
    const double sum = std::reduce(odds.begin(), odds.end());
    for (int grade = 0; grade < grades_; ++grade) {
      const double documents = kind.count * odds[grade] / sum;
      const double expected = kind.impressions * rate(group, grade);
      totals_[group].documents[grade] += documents;
      totals_[group].impressions[grade] += documents * kind.impressions;
      totals_[group].clicks[grade] += documents * kind.clicks;
      dispersion_ += documents * std::pow(kind.clicks - expected, 2) / (expected * (1 - rate(group, grade)));
    }
    likelihood_ += kind.count * (highest + std::log(sum));
    certainty_ += kind.count / sum;
    count_ += kind.count;
  }

  // Each bias and each appeal is scaled until it accounts for its clicks.
  void maximise() {
    constexpr double kPseudoCount = 1e-3;
    PerGrade clicks{};
    PerGrade looks{};
    for (std::size_t group = 0; group < totals_.size(); ++group) {
      const Totals& totals = totals_[group];
      const double documents = std::reduce(totals.documents.begin(), totals.documents.end());
      const double appeal =
          std::inner_product(appeals_.begin(), appeals_.end(), totals.impressions.begin(), 0.0);
      const double clicked = std::reduce(totals.clicks.begin(), totals.clicks.end());
      // A group without clicks follows the one above.
      bias_[group] =
          clicked > 0 || group == 0 ? (clicked + kPseudoCount) / (appeal + kPseudoCount) : bias_[group - 1];
      for (int grade = 0; grade < grades_; ++grade) {
        shares_[group][grade] =
            (totals.documents[grade] + kPseudoCount) / (documents + grades_ * kPseudoCount);
        clicks[grade] += totals.clicks[grade];
        looks[grade] += totals.impressions[grade] * bias_[group];
      }
    }
    for (int grade = 0; grade < grades_; ++grade)
      appeals_[grade] = (clicks[grade] + kLeastRate) / (looks[grade] + kPseudoCount);
  }

  int grades_;
  std::vector<double> bias_;  // by group
  PerGrade appeals_{};
  std::vector<PerGrade> shares_;
  std::vector<Totals> totals_;
  // These are sums over the sightings.
  double likelihood_ = 0;
  double dispersion_ = 0;
  double certainty_ = 0;
  double count_ = 0;
};

// The mean distance of the logarithms, over the clicks below the first position.
double disagreement(const GradeMixture& one, const GradeMixture& other, const Kinds& kinds) {
  double distance = 0;
  double total = 0;
  for (std::size_t group = 1; group < kinds.size(); ++group) {
    const double share = kinds[group].empty() ? 0 : click_rate(kinds[group]);
    distance +=
        share *
        std::abs(std::log(one.bias()[group] / one.bias()[0] / (other.bias()[group] / other.bias()[0])));
    total += share;
  }
  return distance / total;
}

}  // namespace

std::optional<std::vector<double>> bias_from_grades(std::span<const Sighting> sightings, int positions) {
  const PositionGroups groups(positions);
  const Kinds kinds = kinds_by_group(sightings, groups);
  if (kinds[0].empty()) return std::nullopt;
  std::vector<GradeMixture> fits;
  for (int grades = 2; grades <= kMaxGrades; ++grades) {
    for (const double power : kStartingPowers) fits.emplace_back(kinds, grades, power);
  }
  const GradeMixture& best = *std::ranges::max_element(fits, {}, &GradeMixture::score);
  const auto is_rival = [&](const GradeMixture& fit) {
    return fit.score() > best.score() - kRivalMargin && !(disagreement(fit, best, kinds) < kMaxDisagreement);
  };
  if (!best.is_borne_out() || std::ranges::any_of(fits, is_rival)) return std::nullopt;
  std::vector<double> logarithms(groups.size());
  std::ranges::transform(best.bias(), logarithms.begin(), [](double bias) { return std::log(bias); });
  return groups.bias_by_position(logarithms);
}

}  // namespace Atoll::rank
