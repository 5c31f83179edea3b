#include "engine/checkpoint.hpp"

#include <string_view>

#include "engine/records.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kMagic = "ATOLLCKP";
constexpr std::uint32_t kFormat = 1;
constexpr std::int64_t kMaxCount = std::int64_t{1} << 62;

static_assert(sizeof(GenerationSummary) == 40 && sizeof(Timing) == 64, "these are stored as they are");

void write_record(CheckpointSink& sink, ByteView content) {
  sink.write(record_prefix(content));
  sink.write(content);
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
  read_file_signature(stream, kMagic, kFormat, "checkpoint");
  return decode(read_record(stream));
}

}  // namespace

void write_checkpoint_header(const CheckpointHeader& header, CheckpointSink& sink) {
  sink.write(file_signature(kMagic, kFormat));
  write_record(sink, encode(header));
}

void write_checkpoint(const Context& context, Strategy& strategy, const CheckpointHeader& header,
                      CheckpointSink& sink) {
  Communicator& communicator = context.communicator;
  if (communicator.is_root()) write_checkpoint_header(header, sink);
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
