#include "io/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kLengthOffset = 8;  // of the header's length, after the magic and the version
constexpr std::size_t kMaxAxes = 32;      // NumPy's own limit
constexpr const char* kDamaged = "the NumPy array is damaged or cut short; save it again with numpy.save";

template <class T>
double load(const char* bytes, bool big_endian) {
  std::array<char, sizeof(T)> copy{};
  std::copy_n(bytes, sizeof(T), copy.begin());
  if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(copy);
  return static_cast<double>(std::bit_cast<T>(copy));
}

struct ElementType {
  std::string_view code;
  std::size_t bytes;
  double (*load)(const char*, bool);
};

constexpr ElementType kElementTypes[] = {{"f8", 8, load<double>},        {"f4", 4, load<float>},
                                         {"i8", 8, load<std::int64_t>},  {"i4", 4, load<std::int32_t>},
                                         {"i2", 2, load<std::int16_t>},  {"i1", 1, load<std::int8_t>},
                                         {"u8", 8, load<std::uint64_t>}, {"u4", 4, load<std::uint32_t>},
                                         {"u2", 2, load<std::uint16_t>}, {"u1", 1, load<std::uint8_t>}};

// The header is a Python dictionary. Returns all that follows a key's colon.
std::string_view after_key(std::string_view header, std::string_view key, const std::filesystem::path& file) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw InputError(file, kDamaged);
  return trim(header.substr(colon + 1));
}

std::vector<std::size_t> parse_shape(std::string_view tuple, const std::filesystem::path& file) {
  if (!tuple.starts_with('(')) throw InputError(file, kDamaged);
  std::vector<std::size_t> shape;
  for (const std::string_view part : split(tuple.substr(1, tuple.find(')') - 1), ',')) {
    if (trim(part).empty()) continue;
    const std::int64_t extent = parse_integer(trim(part)).value_or(-1);
    if (extent < 0 || shape.size() == kMaxAxes) throw InputError(file, kDamaged);
    shape.push_back(extent);
  }
  return shape;
}

// Where the element at a row-major position lies in a column-major array.
std::size_t column_major_position(std::size_t position, const std::vector<std::size_t>& shape) {
  std::size_t result = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); ++extent) {
    result = result * *extent + position % *extent;
    position /= *extent;
  }
  return result;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Array parse_npy(std::string_view bytes, const std::filesystem::path& file) {
  if (bytes.size() < kLengthOffset + sizeof(std::uint32_t)) throw InputError(file, kDamaged);
  const bool is_version_1 = bytes[kMagic.size()] == 1;
  const auto load_length = is_version_1 ? load<std::uint16_t> : load<std::uint32_t>;
  const auto header_size = static_cast<std::size_t>(load_length(&bytes[kLengthOffset], false));
  bytes.remove_prefix(kLengthOffset + (is_version_1 ? sizeof(std::uint16_t) : sizeof(std::uint32_t)));
  if (header_size > bytes.size()) throw InputError(file, kDamaged);
  const std::string_view header = bytes.substr(0, header_size);
  const std::string_view data = bytes.substr(header_size);

  // As in '<f8': a quote, the byte order, the type's code, and the same quote.
  const std::string_view descr = after_key(header, "descr", file);
  const bool is_simple = descr.size() > 4 && descr[4] == descr[0];
  const auto* const type =
      std::ranges::find(kElementTypes, is_simple ? descr.substr(2, 2) : "", &ElementType::code);
  if (type == std::end(kElementTypes)) {
    throw InputError(file, fmt::format("the array's type {} is not read; convert it with astype(float)",
                                       quote(descr.substr(0, descr.find(',')))));
  }

  Array array{parse_shape(after_key(header, "shape", file), file), {}};
  double elements = 1;  // cannot overflow into a plausible count
  for (const std::size_t extent : array.shape) elements *= static_cast<double>(extent);
  if (elements * static_cast<double>(type->bytes) != static_cast<double>(data.size()))
    throw InputError(file, kDamaged);

  const bool column_major = after_key(header, "fortran_order", file).starts_with("True");
  array.values.resize(data.size() / type->bytes);
  for (std::size_t position = 0; position < array.values.size(); ++position) {
    const std::size_t stored = column_major ? column_major_position(position, array.shape) : position;
    array.values[position] = type->load(&data[stored * type->bytes], descr[1] == '>');
  }
  return array;
}

}  // namespace Atoll
