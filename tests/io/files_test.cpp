// Opening, decoding and writing files.
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

using namespace std::string_literals;

std::string decoded(const std::string& bytes, const Encoding& encoding = kDefaultEncoding) {
  return Decoder(encoding, "in").decode(bytes, /*is_last=*/true);
}

TEST(Decoding, EveryEncodingAndLineEndGivesTheSameTextWhereverItIsCut) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"utf-8", "é€\nb"s},
      {"UTF8", "\xEF\xBB\xBFé€\r\nb"s},
      {"windows-1252", "\xE9\x80\rb"s},
      {"utf-16", "\xFF\xFE\xE9\0\xAC\x20\r\0\n\0b\0"s},
      {"utf-16", "\xFE\xFF\0\xE9\x20\xAC\0\n\0b"s},
      {"utf-16le", "\xFF\xFE\xE9\0\xAC\x20\n\0b\0"s}};
  for (const auto& [encoding, bytes] : files) {
    for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
      Decoder decoder(encoding, "in");
      const std::string start = decoder.decode(bytes.substr(0, cut), /*is_last=*/false);
      EXPECT_EQ(start + decoder.decode(bytes.substr(cut), /*is_last=*/true), "é€\nb") << encoding << cut;
    }
  }
  EXPECT_EQ(decoded("\xFF\xFE\x3D\xD8\x00\xDE"s, "utf-16"), "\U0001F600");
  EXPECT_EQ(decoded("\xA3\xF3\x64\x9F", "windows-1250"), "Łódź");
}

TEST(Decoding, OneAccentAmongManyNumbersIsKept) {
  const std::string numbers(1 << 20, '7');
  EXPECT_TRUE(decoded(numbers + "\xF6\n", "windows-1252") == numbers + "ö\n");
  EXPECT_TRUE(decoded(numbers + "ö\n") == numbers + "ö\n");
}

TEST(Decoding, WhatIsNotValidIsRefusedByItsLine) {
  for (const std::string& line : {"Malm\xF6,1"s, "12\0,\0"s, "\xC0\xAF"s, "\xED\xA0\x80"s, "\xC3"s})
    EXPECT_REFUSED(decoded("a\r\né\r" + line), "in:3: this is not utf-8 text");
  EXPECT_REFUSED(decoded("\xFF\xFE\x31\0"s), "encoding=utf-16");
  EXPECT_REFUSED(decoded("\xFF\xFE\x31\0\n\0\x32"s, "utf-16"), "in:2: this is not utf-16 text");
  EXPECT_REFUSED(decoded("a", "klingon"), "there is no encoding 'klingon'");

  Decoder in_pieces(kAlwaysUtf8, "in");
  in_pieces.decode("a\nb\r", /*is_last=*/false);
  EXPECT_REFUSED(in_pieces.decode("\nc\n\xF6\n", /*is_last=*/true), "in:4: this is not utf-8 text");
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
  for (const char* const text : {"PAR1,48.8,2.3", "<none>,1,2", "PK,3,4"}) EXPECT_EQ(decoded(text), text);
}

TEST(OutputFile, AnAbandonedDraftLeavesTheOldFile) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.write("best", "old");
  OutputFile(path).write(bytes_of("new"s));
  EXPECT_EQ(read_text(path, kAlwaysUtf8), "old");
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
