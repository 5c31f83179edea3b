#include "app/keys.hpp"

namespace Atoll {

std::vector<Key> rank_keys() {
  return {{"rank.train", Type::kPath, "", "The training data.", 0, 0, {}, Role::kData}};
}

}  // namespace Atoll
