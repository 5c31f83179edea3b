#include "engine/checkpoint.hpp"

#include <string_view>

#include "engine/records.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kMagic = "ATOLLCKP";
constexpr std::uint32_t kFormat = 2;
constexpr std::int64_t kMaxCount = std::int64_t{1} << 62;

static_assert(sizeof(GenerationSummary) == 40 && sizeof(Timing) == 64, "these are stored as they are");

void write_record(CheckpointSink& sink, ByteView content) {
  sink.write(record_prefix(content));
  sink.write(content);
}

Bytes encode(const CheckpointHeader& header) {
  const Progress& progress = header.progress;
  ByteWriter writer;
  writer.put_array(header.settings).put(header.fingerprint).put(header.parts).put(header.timing);
  writer.put(progress.latest).put(progress.evaluations).put(progress.best_cost).put(progress.best_generation);
  return writer.put_array(progress.history).take();
}

CheckpointHeader decode(ByteView bytes) {
  ByteReader reader(bytes);
  CheckpointHeader header;
  header.settings = reader.get_string();
  header.fingerprint = reader.get<std::uint64_t>();
  header.parts = reader.get<std::int32_t>();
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

void write_checkpoint(Communicator& communicator, Search& search, const CheckpointHeader& header,
                      CheckpointSink& sink) {
  if (communicator.is_root()) write_checkpoint_header(header, sink);
  for (int part = 0; part < header.parts; ++part) {
    const Bytes saved = search.save(part);
    if (communicator.is_root()) write_record(sink, saved);
  }
  if (communicator.is_root()) sink.commit();
}

CheckpointHeader verify_checkpoint(std::istream& stream) {
  CheckpointHeader header = read_header(stream);
  for (int part = 0; part < header.parts; ++part) read_record(stream);
  if (stream.peek() != std::istream::traits_type::eof()) throw RunError("it goes on past its last part");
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

// A search may learn from its first part how many it has.
void CheckpointReader::load(Communicator& communicator, Search& search) {
  for (int part = 0; part < search.parts(); ++part) {
    if (part >= header_.parts) throw RunError("the checkpoint holds too little of this search");
    search.load(part, communicator.is_root() ? read_record(*stream_) : Bytes());
  }
}

}  // namespace Atoll
