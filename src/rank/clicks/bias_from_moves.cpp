// Given a document's clicks in all, they fall on its positions in proportion to impressions times bias. This
// maximises that likelihood by Newton's method, with a weak prior that the bias follows a power of the
// position.
#include <Eigen/Cholesky>

#include "rank/clicks/position_bias.hpp"
#include "rank/clicks/position_groups.hpp"

namespace Atoll::rank {
namespace {

constexpr int kBiasSteps = 30;
constexpr double kLongestBiasStep = 1;
// The usual change of the power from one group to the next.
constexpr double kBend = 0.7;
// Of the logarithm of the bias, on average over the clicks.
constexpr double kMaxBiasError = 0.15;

// The precision of the prior. It also holds the anchor's logarithm at 0, and leaves the power itself all but
// free.
Eigen::MatrixXd prior_precision(const PositionGroups& groups, Eigen::Index anchor) {
  constexpr double kFirm = 1e8;
  constexpr double kLoose = 1e-6;
  Eigen::MatrixXd precision = kLoose * Eigen::MatrixXd::Identity(groups.size(), groups.size());
  precision(anchor, anchor) = kFirm;
  for (int group = 1; group + 1 < groups.size(); ++group) {
    const double before = 1 / (groups.depth(group) - groups.depth(group - 1));
    const double after = 1 / (groups.depth(group + 1) - groups.depth(group));
    const Eigen::Vector3d bend = Eigen::Vector3d(before, -before - after, after) / kBend;
    precision.block<3, 3>(group - 1, group - 1) += bend * bend.transpose();
  }
  return precision;
}

void add_document(const std::vector<Sighting>& sightings, const PositionGroups& groups,
                  const Eigen::VectorXd& bias, Eigen::VectorXd& ascent, Eigen::MatrixXd& information) {
  const auto looks_of = [&](const Sighting& one) {
    return one.impressions * bias[groups.group_of(one.position)];
  };
  double clicks = 0;
  double looks = 0;
  for (const Sighting& one : sightings) {
    clicks += one.clicks;
    looks += looks_of(one);
  }
  for (const Sighting& one : sightings) {
    const int group = groups.group_of(one.position);
    const double expected = clicks * looks_of(one) / looks;
    ascent[group] += one.clicks - expected;
    information(group, group) += expected;
    for (const Sighting& other : sightings)
      information(group, groups.group_of(other.position)) -= expected * looks_of(other) / looks;
  }
}

}  // namespace

std::optional<std::vector<double>> bias_from_moves(std::span<const std::vector<Sighting>> documents,
                                                   int positions) {
  const PositionGroups groups(positions);
  Eigen::VectorXd clicks = Eigen::VectorXd::Zero(groups.size());
  for (const std::vector<Sighting>& sightings : documents) {
    for (const Sighting& one : sightings) clicks[groups.group_of(one.position)] += one.clicks;
  }
  // The group with the most clicks is the measure of the others. The first may have had none.
  Eigen::Index anchor = 0;
  clicks.maxCoeff(&anchor);
  clicks[anchor] = 0;

  const Eigen::MatrixXd prior = prior_precision(groups, anchor);
  Eigen::VectorXd logarithms = Eigen::VectorXd::Zero(groups.size());
  Eigen::MatrixXd information;
  for (int step = 0; step < kBiasSteps; ++step) {
    information = prior;
    Eigen::VectorXd ascent = -prior * logarithms;
    const Eigen::VectorXd bias = logarithms.array().exp();
    for (const std::vector<Sighting>& sightings : documents) {
      if (sightings.size() > 1) add_document(sightings, groups, bias, ascent, information);
    }
    const Eigen::VectorXd change = information.ldlt().solve(ascent);
    const double length = change.cwiseAbs().maxCoeff();
    logarithms += change * std::min(1.0, kLongestBiasStep / length);
    if (length < 1e-7) break;
  }

  const Eigen::LDLT<Eigen::MatrixXd> factors(information);
  double error = 0;
  for (int group = 0; group < groups.size(); ++group)
    error += clicks[group] * std::sqrt(factors.solve(Eigen::VectorXd::Unit(groups.size(), group))[group]);
  if (!(error < kMaxBiasError * clicks.sum())) return std::nullopt;
  return groups.bias_by_position(logarithms);
}

}  // namespace Atoll::rank
