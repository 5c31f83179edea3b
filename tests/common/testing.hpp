// What all unit tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "kernels/common/gpu.hpp"
#include "support/errors.hpp"

#define SKIP_WITHOUT_GPU() \
  if (::Atoll::gpu::survey().devices.empty()) GTEST_SKIP() << "no GPU: " << ::Atoll::gpu::survey().why_none

#define SKIP_WITHOUT_DATA()                             \
  if (!std::filesystem::exists(::Atoll::public_data())) \
  GTEST_SKIP() << ::Atoll::public_data() << " is missing"

#define EXPECT_REFUSED(statement, words) \
  EXPECT_THAT([&] { statement; }, ::testing::ThrowsMessage<::Atoll::InputError>(::testing::HasSubstr(words)))

namespace Atoll {

// ../shared/data beside the checkout, or $ATOLL_DATA.
std::filesystem::path public_data();

// A folder that goes with the object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace Atoll
