// Deep positions have few clicks, so neighbours share a bias there.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace Atoll::rank {

class PositionGroups {
 public:
  // Each of the first positions is a group, and then each group is a quarter deeper than the last.
  explicit PositionGroups(int positions) {
    constexpr int kSingles = 12;
    for (int first = 0; first < positions;) {
      const int end = std::min(first < kSingles ? first + 1 : first + first / 4, positions);
      group_of_.resize(end, size());
      depths_.push_back(std::log((first + 1.0 + end) / 2));
      first = end;
    }
  }

  int size() const { return static_cast<int>(depths_.size()); }
  int group_of(int position) const { return group_of_[position]; }
  // The logarithm of its middle, counted from 1.
  double depth(int group) const { return depths_[group]; }

  // From the logarithm of each group's bias.
  template <class Logarithms>
  std::vector<double> bias_by_position(const Logarithms& logarithms) const {
    std::vector<double> bias(group_of_.size());
    std::ranges::transform(group_of_, bias.begin(),
                           [&](int group) { return std::exp(logarithms[group] - logarithms[0]); });
    return bias;
  }

 private:
  std::vector<int> group_of_;
  std::vector<double> depths_;
};

}  // namespace Atoll::rank
