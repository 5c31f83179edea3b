#include "engine/checkpoint.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <string_view>

#include "io/output_file.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kMagic = "ATOLLCKP";
constexpr std::uint32_t kFormat = 1;
constexpr std::int64_t kLargestCount = std::int64_t{1} << 62;
constexpr const char* kNewest = "checkpoint";
constexpr const char* kPrevious = "checkpoint.previous";

static_assert(sizeof(HistoryRow) == 40 && sizeof(Timing) == 64, "these are stored as they are");

std::uint32_t checksum(ByteView bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void write_record(OutputFile& file, ByteView content) {
  file.write(ByteWriter().put<std::uint64_t>(content.size()).put(checksum(content)).take());
  file.write(content);
}

// Grows with what is really there, so that a damaged size allocates nothing.
Bytes read_bytes(std::istream& file, std::uint64_t size) {
  Bytes bytes;
  while (bytes.size() < size) {
    const std::size_t piece = std::min<std::uint64_t>(size - bytes.size(), bytes.size() + (1 << 16));
    bytes.resize(bytes.size() + piece);
    if (!file.read(reinterpret_cast<char*>(bytes.data() + bytes.size() - piece), std::streamsize(piece))) {
      throw RunError("it ends too soon");
    }
  }
  return bytes;
}

template <Plain T>
T read_value(std::istream& file) {
  return ByteReader(read_bytes(file, sizeof(T))).get<T>();
}

Bytes read_record(std::istream& file) {
  const auto size = read_value<std::uint64_t>(file);
  const auto expected = read_value<std::uint32_t>(file);
  Bytes content = read_bytes(file, size);
  if (checksum(content) != expected) throw RunError("a checksum does not match");
  return content;
}

Bytes encode(const CheckpointHeader& header) {
  const Progress& progress = header.progress;
  ByteWriter writer;
  writer.put_array(header.settings).put(header.fingerprint).put(header.islands).put(header.timing);
  writer.put(progress.now).put(progress.evaluations).put(progress.record).put(progress.record_generation);
  return writer.put_array(progress.history).take();
}

CheckpointHeader decode(ByteView bytes) {
  ByteReader reader(bytes);
  CheckpointHeader header;
  header.settings = reader.get_string();
  header.fingerprint = reader.get<std::uint64_t>();
  header.islands = reader.get<std::int32_t>();
  header.timing = reader.get<Timing>();
  header.progress = {reader.get<HistoryRow>(), reader.get<std::int64_t>(), reader.get<Cost>(),
                     reader.get<std::int64_t>(), reader.get_array<HistoryRow>()};
  const Progress& progress = header.progress;
  for (const std::int64_t count :
       {progress.now.generation, progress.record_generation, progress.evaluations}) {
    if (count < 0 || count > kLargestCount) throw RunError("it holds a count that no run reaches");
  }
  return header;
}

CheckpointHeader read_header(std::istream& file) {
  if (!std::ranges::equal(read_bytes(file, kMagic.size()), bytes_of(kMagic))) {
    throw RunError("it does not begin like a checkpoint");
  }
  const Bytes format_record = read_record(file);
  if (const auto format = ByteReader(format_record).get<std::uint32_t>(); format != kFormat) {
    throw InputError(fmt::format("the checkpoint has format {}, and this Atoll reads format {}; upgrade it",
                                 format, kFormat));
  }
  return decode(read_record(file));
}

// Returns the path of the newest whole checkpoint.
std::filesystem::path choose(const std::filesystem::path& folder, std::vector<std::string>& warnings) {
  std::string faults;
  for (const std::filesystem::path& path : {folder / kNewest, folder / kPrevious}) {
    if (!std::filesystem::exists(path)) continue;
    try {
      std::ifstream file(path, std::ios::binary);
      CheckpointReader::verify(file);
    } catch (const RunError& fault) {
      faults += fmt::format("{} is damaged ({}); ", path.string(), fault.what());
      continue;
    }
    if (!faults.empty()) {
      warnings.push_back(faults + "resuming from the previous checkpoint");
      // Out of the way, or the next save would move it over the good one.
      std::filesystem::rename(folder / kNewest, folder / "checkpoint.damaged");
    }
    return path;
  }
  throw InputError(faults + "restore a copy, or start again with --overwrite");
}

}  // namespace

void write_checkpoint(const Context& context, Strategy& strategy, const CheckpointHeader& header,
                      const std::filesystem::path& folder) {
  Communicator& communicator = context.communicator;
  std::optional<OutputFile> file;
  if (communicator.is_root()) {
    file.emplace(folder / kNewest);
    file->write(bytes_of(kMagic));
    write_record(*file, ByteWriter().put(kFormat).take());
    write_record(*file, encode(header));
  }
  for (int island = 0; island < header.islands; ++island) {
    std::vector<Bytes> outgoing(communicator.size());
    if (context.archipelago.leads(island)) outgoing[0] = strategy.save(island);
    const std::vector<Bytes> incoming = communicator.exchange(std::move(outgoing));
    if (file) write_record(*file, incoming[context.archipelago.leader(island)]);
  }
  if (file) file->commit(folder / kPrevious);
}

bool has_checkpoint(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / kNewest) || std::filesystem::exists(folder / kPrevious);
}

CheckpointHeader CheckpointReader::verify(std::istream& file) {
  CheckpointHeader header = read_header(file);
  for (int island = 0; island < header.islands; ++island) read_record(file);
  if (file.peek() != std::istream::traits_type::eof()) throw RunError("it goes on past its last island");
  return header;
}

std::optional<CheckpointReader> CheckpointReader::open(Communicator& communicator,
                                                       const std::filesystem::path& folder,
                                                       std::vector<std::string>& warnings) {
  CheckpointReader reader;
  Bytes header;
  if (communicator.is_root() && has_checkpoint(folder)) {
    reader.file_.open(choose(folder, warnings), std::ios::binary);
    header = encode(read_header(reader.file_));
  }
  header = communicator.broadcast(std::move(header));
  if (header.empty()) return std::nullopt;
  reader.header_ = decode(header);
  return reader;
}

void CheckpointReader::load(const Context& context, Strategy& strategy) {
  Communicator& communicator = context.communicator;
  if (header_.islands != context.archipelago.islands()) throw RunError("the checkpoint has other islands");
  for (int island = 0; island < header_.islands; ++island) {
    const Range crew = context.archipelago.ranks_of(island);
    std::vector<Bytes> outgoing(communicator.size());
    if (communicator.is_root()) outgoing[crew.begin] = read_record(file_);
    Bytes saved = std::move(communicator.exchange(std::move(outgoing))[0]);
    if (crew.size() > 1) saved = communicator.broadcast(std::move(saved), crew.begin);
    if (crew.contains(communicator.rank())) strategy.load(island, saved);
  }
}

}  // namespace Atoll
