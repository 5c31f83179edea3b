#include "tsp/instance.hpp"

#include "support/hash.hpp"

namespace Atoll::tsp {

Metric Instance::metric() const {
  try {
    return {Places::metric()};
  } catch (const InputError& overflow) {
    throw InputError(overflow.what() + std::string("; set tsp.distance=exact"));
  }
}

std::uint64_t Instance::fingerprint() const {
  Hash hash;
  hash.add(size).add(static_cast<int>(norm)).add(static_cast<int>(rounding)).add(rounded);
  // Unit vectors come from the maths library, which may differ from host to host.
  hash.add(bytes_of(norm == Norm::kSphere ? shown : points)).add(bytes_of(matrix));
  if (norm != Norm::kSphere) hash.add(bytes_of(heights));
  for (const auto& [one, other] : fixed_edges) hash.add(one).add(other);
  return hash.value();
}

}  // namespace Atoll::tsp
