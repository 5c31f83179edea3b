#include "engine/tasks/journal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "engine/records.hpp"
#include "io/output_file.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kJournalMagic = "ATOLLJNL";
constexpr std::uint32_t kJournalFormat = 1;

}  // namespace

void Journal::open(std::int64_t instances, bool resuming, const std::function<void(const Solution&)>& found) {
  instances_ = instances;
  offsets_.clear();
  size_ = 0;
  if (resuming) recover(found);
  output_.reset(std::fopen(path_.c_str(), "abe"));
  if (!output_ || ::ftruncate(::fileno(output_.get()), size_) != 0) fail_to_write(path_);
  if (size_ == 0) append(file_signature(kJournalMagic, kJournalFormat));
  add({});
}

void Journal::recover(const std::function<void(const Solution&)>& found) {
  std::ifstream stream(path_, std::ios::binary);
  try {
    if (!stream && errno != ENOENT) throw ReadFailure(errno, std::generic_category());
    read_file_signature(stream, kJournalMagic, kJournalFormat, "journal");
    while (true) {
      size_ = stream.tellg();
      const Solution solution = Solution::decode(read_record(stream));
      if (solution.index < 0 || solution.index >= instances_ || has(solution.index)) return;
      found(solution);
      note_at_end(solution.index);
    }
  } catch (const RunError&) {
    // The end of what can be trusted. The other instances are solved again.
  } catch (const ReadFailure& failure) {
    throw RunError(fmt::format("cannot read {} ({}); it is unchanged, so resume once it can be read",
                               path_.string(), failure.code().message()));
  }
}

void Journal::add(const std::vector<Solution>& solutions) {
  for (const Solution& solution : solutions) {
    const Bytes content = solution.encode();
    note_at_end(solution.index);
    append(record_prefix(content));
    append(content);
  }
  if (std::fflush(output_.get()) != 0) fail_to_write(path_);
}

void Journal::sync() {
  if (::fsync(::fileno(output_.get())) != 0) fail_to_write(path_);
}

std::optional<Solution> Journal::read(std::int64_t index) {
  if (!has(index)) return std::nullopt;
  if (!input_.is_open()) input_.open(path_, std::ios::binary);
  input_.seekg(offsets_[index]);
  return Solution::decode(read_record(input_));
}

void Journal::note_at_end(std::int64_t index) {
  if (index >= std::ssize(offsets_)) offsets_.resize(index + 1, kUnsolved);
  offsets_[index] = size_;
}

void Journal::append(ByteView bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), output_.get()) != bytes.size()) fail_to_write(path_);
  size_ += std::ssize(bytes);
}

}  // namespace Atoll
