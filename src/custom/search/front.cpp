#include "custom/search/front.hpp"

#include <algorithm>
#include <numeric>

namespace Atoll::custom {
namespace {

// Bentley's divide and conquer. An entry may dominate those after it, or be dominated by those before it.
class Sieve {
 public:
  struct Entry {
    int point;
    bool may_dominate;
    bool may_lose;
    double value = 0;  // in the objective by which the entries are being sorted
  };

  explicit Sieve(const std::vector<std::span<const double>>& points)
      : points_(points), is_dominated_(points.size()) {}

  bool is_dominated(int point) const { return is_dominated_[point]; }

  // The entries' order accounts for the objectives before `objective`.
  void sift(std::span<const Entry> entries, std::size_t objective) {
    if (entries.size() <= kFewEntries) return compare_pairs(entries, objective);
    if (objective + 1 == points_[0].size()) return sweep(entries, objective);
    const std::size_t half = entries.size() / 2;
    sift(entries.first(half), objective);
    sift(entries.subspan(half), objective);
    std::vector<Entry> across;
    across.reserve(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const Entry& entry = entries[index];
      if ((index < half ? entry.may_dominate : entry.may_lose) && !is_dominated_[entry.point])
        across.push_back({entry.point, index < half, index >= half, points_[entry.point][objective]});
    }
    std::ranges::stable_sort(across, {}, &Entry::value);
    sift(across, objective + 1);
  }

 private:
  static constexpr std::size_t kFewEntries = 32;

  void compare_pairs(std::span<const Entry> entries, std::size_t objective) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const std::span<const double> own = points_[entries[index].point].subspan(objective);
      const auto dominates = [&](const Entry& rival) {
        return rival.may_dominate &&
               std::ranges::equal(points_[rival.point].subspan(objective), own, std::less_equal());
      };
      if (entries[index].may_lose && std::ranges::any_of(entries.first(index), dominates))
        is_dominated_[entries[index].point] = true;
    }
  }
  void sweep(std::span<const Entry> entries, std::size_t objective) {
    const double* least = nullptr;
    for (const Entry& entry : entries) {
      const double& value = points_[entry.point][objective];
      if (least != nullptr && *least <= value) {
        if (entry.may_lose) is_dominated_[entry.point] = true;
      } else if (entry.may_dominate) {
        least = &value;
      }
    }
  }

  const std::vector<std::span<const double>>& points_;
  std::vector<bool> is_dominated_;
};

}  // namespace

std::vector<int> pareto_front(const std::vector<std::span<const double>>& points) {
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int one, int other) {
    return std::ranges::lexicographical_compare(points[one], points[other]);
  });
  std::vector<Sieve::Entry> entries(order.size());
  std::ranges::transform(order, entries.begin(), [](int point) { return Sieve::Entry{point, true, true}; });
  Sieve sieve(points);
  sieve.sift(entries, 1);
  std::erase_if(order, [&](int point) { return sieve.is_dominated(point); });
  return order;
}

}  // namespace Atoll::custom
