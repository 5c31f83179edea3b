#include "run/journal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "engine/records.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kJournalMagic = "ATOLLJNL";
constexpr std::uint32_t kJournalFormat = 1;

tsp::Solution read_solution(std::istream& stream) {
  const Bytes record = read_record(stream);
  ByteReader reader(record);
  return tsp::get_solution(reader);
}

}  // namespace

void Journal::open(std::int64_t instances, bool resuming,
                   const std::function<void(const tsp::Solution&)>& found) {
  offsets_.assign(instances, kUnsolved);
  if (resuming) recover(found);
  output_.reset(std::fopen(path_.c_str(), "abe"));
  if (!output_ || ::ftruncate(::fileno(output_.get()), size_) != 0) fail();
  if (size_ == 0) append(file_signature(kJournalMagic, kJournalFormat));
  add({});
}

void Journal::recover(const std::function<void(const tsp::Solution&)>& found) {
  constexpr std::int64_t kMaxEvaluations = std::int64_t{1}
                                           << 40;  // of one instance, so that sums cannot overflow
  std::ifstream stream(path_, std::ios::binary);
  try {
    read_file_signature(stream, kJournalMagic, kJournalFormat, "journal");
    while (true) {
      size_ = stream.tellg();
      const tsp::Solution solution = read_solution(stream);
      const bool is_new = 0 <= solution.index && solution.index < std::ssize(offsets_) &&
                          offsets_[solution.index] == kUnsolved;
      if (!is_new || solution.evaluations < 0 || solution.evaluations > kMaxEvaluations) return;
      offsets_[solution.index] = size_;
      found(solution);
    }
  } catch (const RunError&) {
    // The end of what can be trusted. The other instances are solved again.
  }
}

void Journal::add(const std::vector<tsp::Solution>& solutions) {
  for (const tsp::Solution& solution : solutions) {
    ByteWriter writer;
    put_solution(writer, solution);
    const Bytes content = writer.take();
    offsets_.at(solution.index) = size_;
    append(record_prefix(content));
    append(content);
  }
  if (std::fflush(output_.get()) != 0) fail();
}

void Journal::sync() {
  if (::fsync(::fileno(output_.get())) != 0) fail();
}

std::optional<tsp::Solution> Journal::read(std::int64_t index) {
  if (index >= std::ssize(offsets_) || offsets_[index] == kUnsolved) return std::nullopt;
  if (!input_.is_open()) input_.open(path_, std::ios::binary);
  input_.seekg(offsets_[index]);
  return read_solution(input_);
}

void Journal::append(ByteView bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), output_.get()) != bytes.size()) fail();
  size_ += std::ssize(bytes);
}

void Journal::fail() const {
  throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

}  // namespace Atoll
