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
  };

  explicit Sieve(const std::vector<std::span<const double>>& points)
      : points_(points), is_dominated_(points.size()) {}

  bool is_dominated(int point) const { return is_dominated_[point]; }

  // The entries' order accounts for the objectives before `objective`.
  void sift(std::span<const Entry> entries, std::size_t objective) {
    if (entries.size() < 2) return;
    if (objective + 1 == points_[0].size()) return sweep(entries, objective);
    const std::size_t half = entries.size() / 2;
    sift(entries.first(half), objective);
    sift(entries.subspan(half), objective);
    std::vector<Entry> across;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const Entry& entry = entries[index];
      if ((index < half ? entry.may_dominate : entry.may_lose) && !is_dominated_[entry.point])
        across.push_back({entry.point, index < half, index >= half});
    }
    std::ranges::stable_sort(across, {}, [&](const Entry& entry) { return points_[entry.point][objective]; });
    sift(across, objective + 1);
  }

 private:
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
