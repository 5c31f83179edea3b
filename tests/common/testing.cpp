#include "tests/common/testing.hpp"

#include <cstdlib>

#include "io/output_file.hpp"

namespace Atoll {
namespace {

// Property tests try the same cases every time, unless RC_PARAMS asks for others.
[[maybe_unused]] const int kSeeded = setenv("RC_PARAMS", "seed=1", /*replace=*/0);

}  // namespace

std::filesystem::path public_data() {
  const char* const chosen = std::getenv("ATOLL_DATA");
  return chosen != nullptr ? chosen : ATOLL_SOURCE_DIR "/../shared/data";
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "atoll-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw RunError("cannot make a temporary folder");
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(const std::string& name, std::string_view content) const {
  write_file(path_ / name, content);
  return path_ / name;
}

}  // namespace Atoll
