#include "engine/checkpoint.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <string_view>

namespace Atoll {
namespace {

constexpr std::string_view kMagic = "ATOLLCKP";
constexpr std::uint32_t kFormat = 1;
constexpr std::int64_t kMaxCount = std::int64_t{1} << 62;
constexpr std::size_t kFirstReadBytes = 1 << 16;

static_assert(sizeof(GenerationSummary) == 40 && sizeof(Timing) == 64, "these are stored as they are");

std::uint32_t checksum(ByteView bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void write_record(CheckpointSink& sink, ByteView content) {
  sink.write(ByteWriter().put<std::uint64_t>(content.size()).put(checksum(content)).take());
  sink.write(content);
}

// The buffer doubles as data arrives, so that a damaged size cannot cause a huge allocation.
Bytes read_bytes(std::istream& stream, std::uint64_t size) {
  Bytes bytes;
  while (bytes.size() < size) {
    const std::size_t piece = std::min<std::uint64_t>(size - bytes.size(), bytes.size() + kFirstReadBytes);
    bytes.resize(bytes.size() + piece);
    if (!stream.read(reinterpret_cast<char*>(bytes.data() + bytes.size() - piece), std::streamsize(piece))) {
      throw RunError("it ends too soon");
    }
  }
  return bytes;
}

template <Plain T>
T read_value(std::istream& stream) {
  return ByteReader(read_bytes(stream, sizeof(T))).get<T>();
}

Bytes read_record(std::istream& stream) {
  const auto size = read_value<std::uint64_t>(stream);
  const auto expected = read_value<std::uint32_t>(stream);
  Bytes content = read_bytes(stream, size);
  if (checksum(content) != expected) throw RunError("a checksum does not match");
  return content;
}

Bytes encode(const CheckpointHeader& header) {
  const Progress& progress = header.progress;
  ByteWriter writer;
  writer.put_array(header.settings).put(header.fingerprint).put(header.islands).put(header.timing);
  writer.put(progress.latest).put(progress.evaluations).put(progress.best_cost).put(progress.best_generation);
  return writer.put_array(progress.history).take();
}

CheckpointHeader decode(ByteView bytes) {
  ByteReader reader(bytes);
  CheckpointHeader header;
  header.settings = reader.get_string();
  header.fingerprint = reader.get<std::uint64_t>();
  header.islands = reader.get<std::int32_t>();
  header.timing = reader.get<Timing>();
  header.progress = {reader.get<GenerationSummary>(), reader.get<std::int64_t>(), reader.get<Cost>(),
                     reader.get<std::int64_t>(), reader.get_array<GenerationSummary>()};
  const Progress& progress = header.progress;
  for (const std::int64_t count :
       {progress.latest.generation, progress.best_generation, progress.evaluations}) {
    if (count < 0 || count > kMaxCount) throw RunError("it holds a count that no run reaches");
  }
  return header;
}

CheckpointHeader read_header(std::istream& stream) {
  if (!std::ranges::equal(read_bytes(stream, kMagic.size()), bytes_of(kMagic))) {
    throw RunError("it does not begin like a checkpoint");
  }
  const Bytes format_record = read_record(stream);
  if (const auto format = ByteReader(format_record).get<std::uint32_t>(); format != kFormat) {
    throw InputError(fmt::format("the checkpoint has format {}, and this Atoll reads format {}; upgrade it",
                                 format, kFormat));
  }
  return decode(read_record(stream));
}

}  // namespace

void write_checkpoint(const Context& context, Strategy& strategy, const CheckpointHeader& header,
                      CheckpointSink& sink) {
  Communicator& communicator = context.communicator;
  if (communicator.is_root()) {
    sink.write(bytes_of(kMagic));
    write_record(sink, ByteWriter().put(kFormat).take());
    write_record(sink, encode(header));
  }
  for (int island = 0; island < header.islands; ++island) {
    std::vector<Bytes> outgoing(communicator.size());
    if (context.archipelago.leads(island)) outgoing[0] = strategy.save(island);
    const std::vector<Bytes> incoming = communicator.exchange(std::move(outgoing));
    if (communicator.is_root()) write_record(sink, incoming[context.archipelago.leader(island)]);
  }
  if (communicator.is_root()) sink.commit();
}

CheckpointHeader verify_checkpoint(std::istream& stream) {
  CheckpointHeader header = read_header(stream);
  for (int island = 0; island < header.islands; ++island) read_record(stream);
  if (stream.peek() != std::istream::traits_type::eof()) throw RunError("it goes on past its last island");
  return header;
}

std::optional<CheckpointReader> CheckpointReader::open(Communicator& communicator,
                                                       std::unique_ptr<std::istream> stream) {
  const Bytes header = communicator.broadcast(stream ? encode(read_header(*stream)) : Bytes());
  if (header.empty()) return std::nullopt;
  CheckpointReader reader;
  reader.stream_ = std::move(stream);
  reader.header_ = decode(header);
  return reader;
}

void CheckpointReader::load(const Context& context, Strategy& strategy) {
  Communicator& communicator = context.communicator;
  if (header_.islands != context.archipelago.islands()) throw RunError("the checkpoint has other islands");
  for (int island = 0; island < header_.islands; ++island) {
    const Range holders = context.archipelago.ranks_of(island);
    std::vector<Bytes> outgoing(communicator.size());
    if (communicator.is_root()) outgoing[holders.begin] = read_record(*stream_);
    Bytes saved = std::move(communicator.exchange(std::move(outgoing))[0]);
    if (holders.size() > 1) saved = communicator.broadcast(std::move(saved), holders.begin);
    if (holders.contains(communicator.rank())) strategy.load(island, saved);
  }
}

}  // namespace Atoll
