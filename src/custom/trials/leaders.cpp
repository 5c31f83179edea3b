#include "custom/trials/leaders.hpp"

#include <cmath>

#include "custom/search/front.hpp"
#include "custom/trials/trial.hpp"

namespace Atoll::custom {
namespace {

// The front is pruned whenever it has grown by this factor, and by so many points more.
constexpr std::size_t kGrowthFactor = 4;
constexpr std::size_t kLeastGrowth = 4096;

// Each objective is scaled by its range on the front.
const Trial& nearest_to_ideal(const std::vector<Trial>& front, int objectives) {
  std::vector<double> squares(front.size());
  for (int objective = 0; objective < objectives; ++objective) {
    const auto value_of = [&](const Trial& trial) { return trial.values[objective]; };
    const auto [lowest, highest] = std::ranges::minmax_element(front, {}, value_of);
    const Interval range{value_of(*lowest), value_of(*highest)};
    for (std::size_t index = 0; index < front.size(); ++index)
      squares[index] += std::pow(range.fraction_of(value_of(front[index])), 2);
  }
  return front[std::ranges::min_element(squares) - squares.begin()];
}

}  // namespace

void Leaders::offer(const Trial& trial) {
  if (trial.values.empty()) {
    if (answer_.failures++ == 0) answer_.first_failure = trial.failure;
    return;
  }
  const Standing standing = standing_of(trial.values, objectives_);
  if (standing < best_) {
    best_ = standing;
    answer_.best = trial;
    answer_.is_feasible = standing.is_feasible();
  }
  if (objectives_ == 1 || !standing.is_feasible()) return;
  answer_.front.push_back(trial);
  if (answer_.front.size() > kGrowthFactor * pruned_size_ + kLeastGrowth) prune();
}

void Leaders::prune() {
  std::vector<std::span<const double>> points;
  for (const Trial& trial : answer_.front) points.emplace_back(trial.values.data(), objectives_);
  std::vector<Trial> front;
  for (const int index : pareto_front(points)) front.push_back(std::move(answer_.front[index]));
  answer_.front = std::move(front);
  pruned_size_ = answer_.front.size();
}

BlackBoxAnswer Leaders::answer() {
  prune();
  if (!answer_.front.empty()) answer_.best = nearest_to_ideal(answer_.front, objectives_);
  return answer_;
}

Bytes pack(const BlackBoxAnswer& answer) {
  ByteWriter writer;
  writer.put(answer.is_feasible).put(answer.failures).put_array(answer.first_failure);
  if (answer.best) writer.put_array(encode(*answer.best).encode());
  for (const Trial& trial : answer.front) writer.put_array(encode(trial).encode());
  return writer.take();
}

BlackBoxAnswer unpack(ByteView bytes) {
  ByteReader reader(bytes);
  BlackBoxAnswer answer;
  answer.is_feasible = reader.get<bool>();
  answer.failures = reader.get<std::int64_t>();
  answer.first_failure = reader.get_string();
  if (!reader.done()) answer.best = decode(Solution::decode(reader.get_view()));
  while (!reader.done()) answer.front.push_back(decode(Solution::decode(reader.get_view())));
  return answer;
}

}  // namespace Atoll::custom
