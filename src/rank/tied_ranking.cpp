#include "rank/tied_ranking.hpp"

#include <algorithm>
#include <vector>

#include "rank/metrics.hpp"

namespace Atoll::rank {

template <class Visit>
void TiedRanking::for_each_tie(const Visit& visit) const {
  const std::size_t depth = std::min(depth_, labels_.size());
  for (std::size_t begin = 0, end = 0; begin < depth; begin = end) {
    end = begin + 1;
    while (end < scores_.size() && scores_[end] == scores_[begin]) ++end;
    visit(Tie{labels_.subspan(begin, end - begin), static_cast<int>(begin),
              static_cast<int>(std::min(end, depth) - begin)});
  }
}

double TiedRanking::weighted_sum(const OfLabel& value, double (*weight)(int rank)) const {
  double sum = 0;
  for_each_tie([&](const Tie& tie) {
    double values = 0;
    for (const float label : tie.labels) values += value(label);
    const double mean = values / static_cast<double>(tie.labels.size());
    for (int place = 0; place < tie.ranks; ++place) sum += mean * weight(tie.first_rank + place);
  });
  return sum;
}

// A place holds a relevant document as often as they occur in its tie. The tie's other relevant ones are then
// spread evenly over its other places.
double TiedRanking::sum_of_precisions() const {
  double sum = 0;
  double found = 0;
  for_each_tie([&](const Tie& tie) {
    const auto size = static_cast<double>(tie.labels.size());
    const auto relevant = static_cast<double>(std::ranges::count_if(tie.labels, is_relevant));
    const double others_per_place = size > 1 ? (relevant - 1) / (size - 1) : 0;
    for (int place = 0; place < tie.ranks && relevant > 0; ++place)
      sum += relevant / size * (found + 1 + place * others_per_place) / (tie.first_rank + place + 1);
    found += relevant;
  });
  return sum;
}

double TiedRanking::reciprocal_rank() const {
  double sum = 0;
  double reach = 1;  // the chance that nothing so far is relevant
  for_each_tie([&](const Tie& tie) {
    const auto relevant = static_cast<double>(std::ranges::count_if(tie.labels, is_relevant));
    for (int place = 0; place < tie.ranks && reach > 0; ++place) {
      const double chance = relevant / static_cast<double>(tie.labels.size() - place);
      sum += reach * chance / (tie.first_rank + place + 1);
      reach *= 1 - chance;
    }
  });
  return sum;
}

// passing[k] is the chance of passing k documents that are drawn from those of the tie that have been added.
double TiedRanking::expected_reciprocal_rank(const OfLabel& stop_probability) const {
  double sum = 0;
  double reach = 1;
  std::vector<double> passing;
  for_each_tie([&](const Tie& tie) {
    passing.assign(tie.ranks + 1, 0);
    passing[0] = 1;
    int added = 0;
    for (const float label : tie.labels) {
      const double passes = 1 - stop_probability(label);
      ++added;
      for (int drawn = std::min(added, tie.ranks); drawn > 0; --drawn) {
        const double includes_it = static_cast<double>(drawn) / added;
        passing[drawn] = (1 - includes_it) * passing[drawn] + includes_it * passes * passing[drawn - 1];
      }
    }
    for (int place = 0; place < tie.ranks; ++place)
      sum += reach * (passing[place] - passing[place + 1]) / (tie.first_rank + place + 1);
    reach *= passing.back();
  });
  return sum;
}

}  // namespace Atoll::rank
