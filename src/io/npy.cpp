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
constexpr std::size_t kPrefixBytes = kLengthOffset + sizeof(std::uint32_t);
constexpr std::size_t kMaxHeaderBytes = 1 << 20;
constexpr std::size_t kMaxPieceOfItem = 1 << 24;
constexpr std::size_t kMaxAxes = 32;  // NumPy's own limit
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

// The bytes up to the data, as far as a file's first kPrefixBytes tell.
std::size_t header_end(std::string_view bytes, const std::filesystem::path& file) {
  if (bytes.size() < kPrefixBytes) throw InputError(file, kDamaged);
  const bool is_version_1 = bytes[kMagic.size()] == 1;
  const auto load_length = is_version_1 ? load<std::uint16_t> : load<std::uint32_t>;
  const auto length = static_cast<std::size_t>(load_length(&bytes[kLengthOffset], false));
  if (length > kMaxHeaderBytes) throw InputError(file, kDamaged);
  return kLengthOffset + (is_version_1 ? sizeof(std::uint16_t) : sizeof(std::uint32_t)) + length;
}

NpyLayout parse_layout(std::string_view bytes, const std::filesystem::path& file) {
  const std::size_t end = header_end(bytes, file);
  if (end > bytes.size()) throw InputError(file, kDamaged);
  const std::string_view header = bytes.substr(0, end);

  // As in '<f8': a quote, the byte order, the type's code, and the same quote.
  const std::string_view descr = after_key(header, "descr", file);
  const bool is_simple = descr.size() > 4 && descr[4] == descr[0];
  const auto* const type =
      std::ranges::find(kElementTypes, is_simple ? descr.substr(2, 2) : "", &ElementType::code);
  if (type == std::end(kElementTypes)) {
    throw InputError(file, fmt::format("the array's type {} is not read; convert it with astype(float)",
                                       quote(descr.substr(0, descr.find(',')))));
  }
  return {.shape = parse_shape(after_key(header, "shape", file), file),
          .element_bytes = type->bytes,
          .load = type->load,
          .big_endian = descr[1] == '>',
          .column_major = after_key(header, "fortran_order", file).starts_with("True")};
}

// As a real, which cannot overflow into a plausible count.
double bytes_from_axis(const NpyLayout& layout, std::size_t first_axis) {
  auto bytes = static_cast<double>(layout.element_bytes);
  for (std::size_t axis = first_axis; axis < layout.shape.size(); ++axis)
    bytes *= static_cast<double>(layout.shape[axis]);
  return bytes;
}

// The elements at the row-major positions from `first` on.
std::vector<double> load_values(const NpyLayout& layout, std::string_view data, std::size_t first,
                                std::size_t count) {
  std::vector<double> values(count);
  for (std::size_t at = 0; at < count; ++at) {
    const std::size_t stored =
        layout.column_major ? column_major_position(first + at, layout.shape) : first + at;
    values[at] = layout.load(&data[stored * layout.element_bytes], layout.big_endian);
  }
  return values;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Array parse_npy(std::string_view bytes, const std::filesystem::path& file) {
  const NpyLayout layout = parse_layout(bytes, file);
  const std::string_view data = bytes.substr(header_end(bytes, file));
  if (bytes_from_axis(layout, 0) != static_cast<double>(data.size())) throw InputError(file, kDamaged);
  return {layout.shape, load_values(layout, data, 0, data.size() / layout.element_bytes)};
}

std::unique_ptr<NpyStream> NpyStream::open(const std::filesystem::path& file) {
  return open(file, [input = std::make_shared<InputFile>(file)](std::string& content, std::size_t size) {
    return input->append_to(content, size);
  });
}

std::unique_ptr<NpyStream> NpyStream::open(const std::filesystem::path& file, Source source) {
  std::string header;
  source(header, kPrefixBytes);
  if (!is_npy(header)) return nullptr;
  source(header, std::max(header_end(header, file), kPrefixBytes) - kPrefixBytes);
  return std::make_unique<NpyStream>(file, std::move(source), parse_layout(header, file));
}

// In pieces, so that a false shape cannot cause a huge allocation.
void NpyStream::read_data(double bytes) {
  data_.clear();
  while (static_cast<double>(data_.size()) < bytes) {
    const double piece = std::min<double>(bytes - static_cast<double>(data_.size()), kMaxPieceOfItem);
    if (data_.size() >= kMaxFileBytes)
      throw InputError(file_, "over 4 GB of the array would be held at once; save smaller items, in C order");
    if (!source_(data_, static_cast<std::size_t>(piece))) throw InputError(file_, kDamaged);
  }
}

std::vector<double> NpyStream::next() {
  if (position_ == (shape().empty() ? 1 : shape()[0])) {
    if (std::string extra; source_(extra, 1)) throw InputError(file_, kDamaged);
    return {};
  }
  const double item_bytes = bytes_from_axis(layout_, 1);
  if (!layout_.column_major) {
    read_data(item_bytes);
  } else if (position_ == 0) {
    read_data(bytes_from_axis(layout_, 0));
  }
  const std::size_t count = static_cast<std::size_t>(item_bytes) / layout_.element_bytes;
  const std::size_t first = layout_.column_major ? position_ * count : 0;
  ++position_;
  return load_values(layout_, data_, first, count);
}

}  // namespace Atoll
