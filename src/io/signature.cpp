#include "io/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view magic;
  std::string_view format;
  std::string_view remedy;
  std::size_t offset = 0;
};

constexpr std::string_view kSaveAsCsv = "save the table as CSV";
constexpr std::string_view kUnpack = "unpack it, or compress it with gzip";
constexpr std::string_view kConvertPlaces = "convert its points to GeoJSON or CSV, as ogr2ogr does";

constexpr Signature kSignatures[] = {
    {"PK\3\4", "an Excel (.xlsx) or OpenDocument workbook, or another ZIP archive",
     "save the sheet as CSV, or unpack the archive"},
    {"\xD0\xCF\x11\xE0", "an Excel (.xls) workbook or another Office document", kSaveAsCsv},
    {"PAR1\x15", "a Parquet file", kSaveAsCsv},
    {"ARROW1\0"sv, "an Arrow or Feather file", kSaveAsCsv},
    {"SQLite format 3\0"sv, "an SQLite database or GeoPackage", kSaveAsCsv},
    {"\x89HDF", "an HDF5 file", kSaveAsCsv},
    {"MATLAB 5.0 MAT-file", "a MATLAB file", kSaveAsCsv},
    {"\x93NUMPY", "a NumPy array", "save it as text, since no array is read here"},
    {"\x80\2", "a Python pickle", kSaveAsCsv},
    {"\x80\3", "a Python pickle", kSaveAsCsv},
    {"\x80\4", "a Python pickle", kSaveAsCsv},
    {"\x80\5", "a Python pickle", kSaveAsCsv},
    {"%PDF-", "a PDF document", kSaveAsCsv},
    {"{\\rtf", "an RTF document", "save it as plain text"},
    {"\x89PNG", "a PNG image", "give the data as text"},
    {"\xFF\xD8\xFF", "a JPEG image", "give the data as text"},
    {"\0\0\x27\x0A"sv, "a shapefile", kConvertPlaces},
    {"1AY&SY", "a bzip2 file", kUnpack, 4},
    {"\xFD\x37zXZ", "an xz file", kUnpack},
    {"\x28\xB5\x2F\xFD", "a Zstandard file", kUnpack},
    {"7z\xBC\xAF", "a 7-Zip archive", kUnpack},
    {"Rar!\x1A", "a RAR archive", kUnpack},
    {"ustar\0"sv, "a tar archive", "unpack it", 257},
    {"ustar  \0"sv, "a tar archive", "unpack it", 257},
};

// Looked for, in capitals, near the start of a text that opens with a tag. The most specific come first.
constexpr Signature kMarkup[] = {
    {"<GPX", "a GPX file", kConvertPlaces},
    {"<KML", "a KML file", kConvertPlaces},
    {"<SVG", "an SVG drawing", "give its points as CSV"},
    {"<HTML", "an HTML page", "download the raw file, or save the table as CSV"},
    {"<?XML", "an XML file", kSaveAsCsv},
};
constexpr std::size_t kMarkupBytes = 1024;

[[noreturn]] void refuse(const Signature& signature, const std::filesystem::path& file) {
  throw InputError(file, fmt::format("this is {}, which Atoll does not read here; {}", signature.format,
                                     signature.remedy));
}

}  // namespace

void refuse_foreign_format(std::string_view head, const std::filesystem::path& file) {
  for (const Signature& signature : kSignatures) {
    if (head.substr(std::min(signature.offset, head.size())).starts_with(signature.magic))
      refuse(signature, file);
  }
  const std::string opening = to_upper(trim(head.substr(0, kMarkupBytes)));
  if (!opening.starts_with('<')) return;
  for (const Signature& signature : kMarkup) {
    if (opening.find(signature.magic) != std::string::npos) refuse(signature, file);
  }
}

}  // namespace Atoll
