// Checksummed records, of which checkpoints and journals consist: a u64 size, the u32 CRC-32 of the content,
// and the content.
#pragma once

#include <cstdint>
#include <istream>
#include <string_view>
#include <system_error>

#include "support/bytes.hpp"

namespace Atoll {

// The system could not read a file, which says nothing of its content.
using ReadFailure = std::system_error;

// What precedes the content.
Bytes record_prefix(ByteView content);

// Throws RunError if the record is cut short or damaged, and ReadFailure if it cannot be read.
Bytes read_record(std::istream& stream);

// A file opens with eight letters that name its kind, and a record with the number of its format.
Bytes file_signature(std::string_view magic, std::uint32_t format);

// Throws RunError for another kind of file, and InputError for another format. `kind` is for the messages.
void read_file_signature(std::istream& stream, std::string_view magic, std::uint32_t format,
                         const char* kind);

}  // namespace Atoll
