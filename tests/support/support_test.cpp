// Text, bytes and files.
#include <rapidcheck.h>

#include "io/cells.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

using namespace std::string_literals;

TEST(Text, EveryEncodingAndLineEndGivesTheSameText) {
  for (const std::string& raw :
       {"é€\nb"s, "\xEF\xBB\xBFé€\r\nb"s, "\xE9\x80\rb"s, "\xFF\xFE\xE9\0\xAC\x20\r\0\n\0b\0"s,
        "\xFE\xFF\0\xE9\x20\xAC\0\n\0b"s, "\xE9\0\xAC\x20\n\0b\0"s, "\0\xE9\x20\xAC\0\n\0b"s}) {
    EXPECT_EQ(normalise_text(raw), "é€\nb");
  }
  EXPECT_EQ(normalise_text("\xFF\xFE\x3D\xD8\x00\xDE"s), "\U0001F600");
}

TEST(Text, OverlongFormsAndSurrogatesAreNotUtf8) {
  EXPECT_EQ(to_utf8("\xC0\xAF"), "À¯");
  EXPECT_EQ(to_utf8("\xED\xA1\xA1"), "í¡¡");
}

TEST(Text, AnyBytesBecomeUtf8ThatStaysAsItIs) {
  EXPECT_TRUE(rc::check([](const std::string& raw) { RC_ASSERT(to_utf8(to_utf8(raw)) == to_utf8(raw)); }));
}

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

// With a bar after each cell but the last of a row, and "?" for a quote that is never closed.
std::string cells_of(std::string_view text, char separator) {
  std::string shown;
  for (CellStore store; !text.empty() || shown.ends_with('|');) {
    const std::optional<Cell> cell = take_cell(text, separator, store);
    if (!cell) return shown + "?";
    shown.append(cell->text).push_back(cell->ends_row ? '/' : '|');
  }
  return shown;
}

TEST(Cells, SeparatorsDivideAndBlanksPad) {
  EXPECT_EQ(cells_of(" a b ,,c,\r\n\nd", ','), "a b||c|//d/");
  EXPECT_EQ(cells_of("\ta\t \tb", '\t'), "|a||b/");
  EXPECT_EQ(cells_of("  a \t b \r\nc", ' '), "a|b/c/");
}

TEST(Cells, QuotesHoldAnything) {
  EXPECT_EQ(cells_of("\"a,\nb\" ,\"say \"\"c\"\"\",\"\",\"d\"e,5\" nail", ','),
            "a,\nb|say \"c\"||de|5\" nail/");
  EXPECT_EQ(cells_of("a,\"b\"\"\nc", ','), "a|?");
}

TEST(Bytes, AHugeCountIsRefusedBeforeAllocating) {
  const Bytes bytes = ByteWriter().put(std::uint64_t{1} << 61).put(0.0).take();
  EXPECT_THROW(ByteReader(bytes).get_array<double>(), RunError);
}

TEST(Hash, DependsOnOrderAndLength) {
  EXPECT_NE(Hash().add(1).add(2).value(), Hash().add(2).add(1).value());
  EXPECT_NE(Hash().add(Bytes(8)).value(), Hash().add(Bytes(1)).value());
}

TEST(OutputFile, AnAbandonedDraftLeavesTheOldFile) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.write("best", "old");
  OutputFile(path).write(bytes_of("new"s));
  EXPECT_EQ(read_text(path), "old");
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "best.part"));
}

TEST(InputFile, RefusesContentBeyondItsLimit) {
  const TemporaryFolder folder;
  EXPECT_REFUSED(read_text(folder.write("big", std::string(3 << 20, 'a')), 2 << 20), "limit of 2 MiB");
}

// The known answers that Philox's authors publish with Random123.
}  // namespace
}  // namespace Atoll
