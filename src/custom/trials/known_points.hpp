// The points that have been tried, so that none is paid for twice. It forgets none of the latest million.
#pragma once

#include <bit>
#include <memory>
#include <unordered_map>
#include <utility>

#include "custom/search/space.hpp"
#include "support/hash.hpp"

namespace Atoll::custom {

class KnownPoints {
 public:
  // A trial's values, which are filled in when its generation closes.
  using Values = std::shared_ptr<std::vector<double>>;

  // Null for a new point.
  Values find(const Point& point) const {
    const Digest digest = digest_of(point);
    for (const Table* const table : {&recent_, &older_}) {
      if (const auto found = table->find(digest); found != table->end()) return found->second;
    }
    return nullptr;
  }

  Values add(const Point& point) {
    if (std::ssize(recent_) == Space::kMaxListed) older_ = std::exchange(recent_, {});
    return recent_[digest_of(point)] = std::make_shared<std::vector<double>>();
  }

 private:
  // 128 bits stand for a point of any length.
  using Digest = std::pair<std::uint64_t, std::uint64_t>;
  struct FirstHalf {
    std::size_t operator()(const Digest& digest) const noexcept { return digest.first; }
  };
  using Table = std::unordered_map<Digest, Values, FirstHalf>;

  static Digest digest_of(const Point& point) {
    Hash first;
    Hash second;
    for (const double value : point) {
      first.add(std::bit_cast<std::uint64_t>(value));
      second.add(std::rotl(std::bit_cast<std::uint64_t>(value), 32));
    }
    return {first.value(), second.value()};
  }

  Table recent_;
  Table older_;
};

}  // namespace Atoll::custom
