// Text, bytes and hashes.
#include "support/bytes.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

TEST(Text, QuotingCutsBetweenCharacters) {
  EXPECT_EQ(quote(std::string(59, 'a') + "€b"), "'" + std::string(59, 'a') + "€...'");
  EXPECT_EQ(quote("a\x1B[2J"), "'a?[2J'");
}

TEST(Text, ANumberIsTheWholeTextAndFinite) {
  EXPECT_EQ(parse_real("+1.5e3"), 1500);
  EXPECT_EQ(parse_integer("-12"), -12);
  for (const char* const bad : {"", "1x", "1,5", "nan", "inf", "1e999", "+-1"}) {
    EXPECT_FALSE(parse_real(bad)) << bad;
  }
  EXPECT_FALSE(parse_integer("9223372036854775808"));
}

TEST(Bytes, AHugeCountIsRefusedBeforeAllocating) {
  const Bytes bytes = ByteWriter().put(std::uint64_t{1} << 61).put(0.0).take();
  EXPECT_THROW(ByteReader(bytes).get_array<double>(), RunError);
}

TEST(Hash, DependsOnOrderAndLength) {
  EXPECT_NE(Hash().add(1).add(2).value(), Hash().add(2).add(1).value());
  EXPECT_NE(Hash().add(Bytes(8)).value(), Hash().add(Bytes(1)).value());
}

}  // namespace
}  // namespace Atoll
