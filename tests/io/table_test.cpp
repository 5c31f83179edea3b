// Cells, numbers and the layout of delimited tables.
#include "io/table.hpp"

#include "io/numbers.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

// With a bar after each cell, a slash after each row, '#' before a comment, and "?" for an unclosed quote.
std::string cells_of(std::string_view text, char separator) {
  std::string shown;
  RowReader reader(text, separator);
  for (Row row; reader.next(row); shown.back() = '/') {
    if (row.is_comment) shown += '#';
    for (const std::string_view cell : row.cells) shown.append(cell).push_back('|');
  }
  return reader.unclosed_quote() != 0 ? shown + "?" : shown;
}

TEST(Cells, SeparatorsDivideAndBlanksPad) {
  EXPECT_EQ(cells_of(" a b ,,c,\r\n\n,,\nd", ','), "a b||c|/d/");
  EXPECT_EQ(cells_of("\ta\t \tb", '\t'), "|a||b/");
  EXPECT_EQ(cells_of("  a \t b \r\nc", ' '), "a|b/c/");
}

TEST(Cells, QuotesHoldAnything) {
  EXPECT_EQ(cells_of("\"a,\nb\" ,\"say \"\"c\"\"\",\"\",\"d\"e,5\" nail", ','),
            "a,\nb|say \"c\"||de|5\" nail/");
  EXPECT_EQ(cells_of("a\n\"b\"\"\nc", ','), "a/?");
}

TEST(Cells, AHashOpensACommentUnlessItIsData) {
  EXPECT_EQ(cells_of("# a,\"b\n#gone\n#12 High St,3\n#N/A\n", ','), "#a/#gone/#12 High St|3/#N/A/");
  EXPECT_EQ(cells_of("shop #12 3 #note \"x\n", ' '), "shop|#12|3/");
}

TEST(Tables, TheSeparatorIsSettledByAllRows) {
  for (const auto& [text, separator] :
       std::initializer_list<std::pair<const char*, char>>{{"1,5;2,5\n3;4\n", ';'},
                                                           {"1,5 2,5\n3 4\n", ' '},
                                                           {"a 1,5 2,5 b\nc 3,5 4,5 d\n", ' '},
                                                           {"1, 2\n3, 4\n", ','},
                                                           {"Run 3 of 2024\n1\t\t2\n3\t4\t5\n", '\t'},
                                                           {"a;b|c,d\n1,2\n3,4\n", ','},
                                                           {"Lee, J\t1\t2\nKim, S\t3\t4\n", '\t'},
                                                           {"from|to|km\nStop 1 |Stop 2 |5\n", '|'}}) {
    EXPECT_EQ(detect_separator(text), separator) << text;
  }
}

TEST(Tables, TheBodyBeginsBelowAnyTitleAndHeader) {
  for (const std::string above :
       {"a,b,c\n", "Report,2024\n\na,b,c\n", "Report\n# a,b,c\n", "a,b,c\n# units\n"}) {
    const std::string text = above + "1,2,3\n";
    const Table table(text, "in", [](const Row&) { return 0; });
    EXPECT_THAT(table.header().cells, testing::ElementsAre("a", "b", "c")) << above;
    EXPECT_EQ(table.body().size(), 1) << above;
  }
}

TEST(Tables, ATitleAsWideAsTheDataIsKnownByStandingApart) {
  const auto rows = [](const char* text) {
    return Table(text, "in", [](const Row&) { return 0; }).body().size();
  };
  EXPECT_EQ(rows("Sales, June 2023\n\n1 2 3\n4 5 6\n"), 2);
  EXPECT_EQ(Table("Sales, June 2023\n\n1 2 3\n", "in", [](const Row&) { return 0; }).header().width(), 0);
  EXPECT_EQ(rows("Week,12\n# a,b\n1,2\n3,4\n"), 2);
  EXPECT_EQ(rows("l2,12\n1,2\n3,4\n"), 3);
}

TEST(Tables, ACommentedHeaderShowsTheSeparator) {
  EXPECT_EQ(detect_separator("# street, a, b\n4 Mill Rd, 1.5, 3\n6 Mill Rd, NA, 2\n"), ',');
}

TEST(Tables, RowsPastTheLimitAreRefused) {
  std::string text;
  for (int row = 0; row < 400; ++row) text += "1,2\n";
  EXPECT_REFUSED(Table(text, "in", [](const Row&) { return 0; }).read_all(300),
                 "in:301: this is past the limit");
}

TEST(Numbers, ACellMayShowItsOwnDecimalMark) {
  for (const char* const cell : {"-1234.5", "-1234,5", "-1,234.5", "-1.234,5", "-1\u00A0234,5", "-1'234.5",
                                 "-1\u2019234.5", "\u22121234.5"})
    EXPECT_EQ(parse_number(cell), -1234.5) << cell;
  EXPECT_EQ(parse_number("1.234.567"), 1234567);
  for (const char* const cell : {"1,2,3", "12,34.5", "1,", "1.5.2024"}) EXPECT_FALSE(is_number(cell)) << cell;
}

TEST(Numbers, OtherCellsSettleAnAmbiguousMark) {
  using enum NumberFormat::Certainty;
  const auto decision = [](char separator, const char* other_cell) {
    NumberFormat format(separator);
    format.observe(other_cell);
    return format.decide("1,234");
  };
  EXPECT_THAT(decision(';', "0,5"), testing::FieldsAre(',', kCertain));
  EXPECT_THAT(decision(';', "5000"), testing::FieldsAre(',', kCertain));
  EXPECT_THAT(decision(';', "2,000.5"), testing::FieldsAre('.', kCertain));
  EXPECT_THAT(decision(',', "0.5"), testing::FieldsAre('.', kCertain));
  EXPECT_THAT(decision(';', "2,345"), testing::FieldsAre(',', kLikely));
  EXPECT_EQ(decision(';', "900").certainty, kAmbiguous);
  EXPECT_EQ(decision(';', "0.5").certainty, kAmbiguous);
}

}  // namespace
}  // namespace Atoll
