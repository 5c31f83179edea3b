#include "io/npz.hpp"

#include <minizip/unzip.h>

#include <array>

#include "support/errors.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kMaxArrays = 64;
constexpr const char* kDamagedArchive =
    "the NumPy archive is damaged or cut short; save it again with numpy.savez";

using Zip = std::shared_ptr<void>;

Zip open_zip(const std::filesystem::path& file) {
  unzFile zip = unzOpen64(file.c_str());
  if (zip == nullptr) throw InputError(file, kDamagedArchive);
  return {zip, unzClose};
}

// With a handle of its own on the archive.
NpyStream::Source open_member(const std::filesystem::path& file, const char* name) {
  const Zip zip = open_zip(file);
  if (unzLocateFile(zip.get(), name, 0) != UNZ_OK || unzOpenCurrentFile(zip.get()) != UNZ_OK)
    throw InputError(file, kDamagedArchive);
  return [zip, file](std::string& content, std::size_t size) {
    const std::size_t before = content.size();
    content.resize(before + size);
    const int read =
        size == 0 ? 0 : unzReadCurrentFile(zip.get(), &content[before], static_cast<unsigned>(size));
    // Closing a member checks its CRC.
    const bool has_ended = read >= 0 && static_cast<std::size_t>(read) < size;
    if (read < 0 || (has_ended && unzCloseCurrentFile(zip.get()) != UNZ_OK))
      throw InputError(file, kDamagedArchive);
    content.resize(before + read);
    return !has_ended;
  };
}

}  // namespace

bool is_zip(const std::filesystem::path& file) {
  constexpr std::string_view kZipMagic = "PK\3\4";
  std::string head;
  InputFile(file).append_to(head, kZipMagic.size());
  return head == kZipMagic;
}

NpzArrays open_npz(const std::filesystem::path& file) {
  const Zip zip = open_zip(file);
  NpzArrays arrays;
  int status = unzGoToFirstFile(zip.get());
  for (std::size_t count = 0; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    std::array<char, 256> name{};
    if (unzGetCurrentFileInfo64(zip.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr, 0) !=
        UNZ_OK)
      throw InputError(file, kDamagedArchive);
    std::unique_ptr<NpyStream> array = NpyStream::open(file, open_member(file, name.data()));
    if (!array || ++count > kMaxArrays)
      throw InputError(file, "this ZIP archive is not one of a few NumPy arrays; unpack it");
    arrays[std::filesystem::path(name.data()).stem()] = std::move(array);
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) throw InputError(file, kDamagedArchive);
  return arrays;
}

}  // namespace Atoll
