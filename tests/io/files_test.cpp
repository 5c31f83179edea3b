// Opening, decoding and writing files.
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

using namespace std::string_literals;

Text decoded(const std::string& bytes) { return decode_file(bytes, "in"); }

TEST(Decoding, EveryEncodingAndLineEndGivesTheSameText) {
  for (const std::string& bytes : {"é€\nb"s, "\xEF\xBB\xBFé€\r\nb"s, "\xE9\x80\rb"s,
                                   "\xFF\xFE\xE9\0\xAC\x20\r\0\n\0b\0"s, "\xFE\xFF\0\xE9\x20\xAC\0\n\0b"s}) {
    EXPECT_EQ(decoded(bytes).utf8, "é€\nb");
    EXPECT_EQ(decoded(bytes).encoding_assumed, bytes[0] == '\xE9');
  }
  EXPECT_EQ(decoded("\xFF\xFE\x3D\xD8\x00\xDE"s).utf8, "\U0001F600");
}

TEST(Decoding, OneAccentAmongManyNumbersIsEnough) {
  const std::string numbers(1 << 20, '7');
  EXPECT_TRUE(decoded(numbers + "\xF6\n").utf8 == numbers + "ö\n");
  EXPECT_TRUE(decoded(numbers + "ö\n").utf8 == numbers + "ö\n");
}

TEST(Decoding, ANameIsDecodedByItself) {
  EXPECT_EQ(to_utf8("\xE9"), "é");
  EXPECT_EQ(to_utf8("é"), "é");
  EXPECT_EQ(to_utf8("\xC0\xAF"), "À¯");
}

TEST(Decoding, WhatIsNoTextIsRefused) {
  for (const std::string& bytes : {"12\0,\0"s, "\xFF\xFE\x31\0\x32"s})
    EXPECT_REFUSED(decoded(bytes), "in: this is not text");
}

TEST(Decoding, OtherFormatsAreNamed) {
  for (const auto& format : std::initializer_list<std::pair<std::string, const char*>>{
           {"PK\3\4\x14\0"s, "Excel (.xlsx)"},
           {"PAR1\x15\4", "a Parquet file"},
           {"BZh91AY&SY", "a bzip2 file"},
           {"\xEF\xBB\xBF<?xml version='1.0'?>\n<gpx>", "a GPX file"},
           {"<!DOCTYPE html>\n<html>", "an HTML page"}}) {
    EXPECT_REFUSED(decoded(format.first), format.second);
  }
  for (const char* const text : {"PAR1,48.8,2.3", "<none>,1,2", "PK,3,4"})
    EXPECT_EQ(decoded(text).utf8, text);
}

TEST(OutputFile, AnAbandonedDraftLeavesTheOldFile) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.write("best", "old");
  OutputFile(path).write(bytes_of("new"s));
  EXPECT_EQ(read_text(path), "old");
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "best.part"));
}

TEST(InputFile, AFilePastTheLimitIsRefusedFromItsSize) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.write("big", "");
  std::filesystem::resize_file(path, kMaxFileBytes + 1);  // a hole, which takes no room
  std::string content;
  EXPECT_REFUSED(InputFile(path).append_rest_to(content), "limit of 4096 MiB");
  EXPECT_LT(content.size(), 1 << 20);
}

}  // namespace
}  // namespace Atoll
