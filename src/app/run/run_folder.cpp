#include "app/run/run_folder.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <fstream>

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "support/errors.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLock = ".lock";
constexpr const char* kStop = "STOP";
constexpr double kStopPollSeconds = 0.2;  // spares a shared file system
constexpr std::size_t kCopyBytes = 1 << 20;

constexpr std::string_view kConfigHeading =
    "# The settings of this run, as Atoll resolved them. `atoll run` on this file repeats it.\n";
constexpr std::array kCommonResults{"result.json", "history.csv",         "report.html",
                                    "checkpoint",  "checkpoint.previous", "checkpoint.damaged"};

[[noreturn]] void refuse(const fs::path& folder, const std::string& reason) {
  throw InputError(folder, "cannot write to this folder (" + reason + "); set output to another");
}

bool create(const fs::path& folder) {
  std::error_code error;
  const bool created = fs::create_directories(folder, error);
  if (error) refuse(folder, error.message());
  return created;
}

fs::path create_new(const fs::path& parent, const std::string& label) {
  const std::time_t now = std::time(nullptr);
  const std::string stem = fmt::format("{}-{:%Y%m%d-%H%M%S}", label, *std::localtime(&now));
  fs::path folder = parent / stem;
  for (int attempt = 2; !create(folder); ++attempt) folder = parent / fmt::format("{}-{}", stem, attempt);
  return folder;
}

bool is_foreign_config(const fs::path& file) {
  std::string line;
  return std::getline(std::ifstream(file), line) && trim(line) != trim(kConfigHeading);
}

}  // namespace

RunFolder::RunFolder(const std::optional<fs::path>& path, const std::string& problem,
                     std::vector<std::string> results, Reuse reuse)
    : path_(path ? *path : create_new("runs", problem)),
      results_(std::move(results)),
      reuse_(reuse),
      created_(!path || create(*path)),
      lock_(::open((path_ / kLock).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  results_.insert(results_.end(), kCommonResults.begin(), kCommonResults.end());
  lock();
  if (reuse == Reuse::kRefuse &&
      std::ranges::any_of(results_, [&](const auto& name) { return fs::exists(path_ / name); })) {
    throw InputError(path_, "this folder holds a run; add --resume or --overwrite, or set output to another");
  }
  if (is_foreign_config(path_ / kConfigFile)) {
    throw InputError(path_ / kConfigFile,
                     "the run would replace this file; rename it, or set output to another folder");
  }
  // Only a STOP file from before this job is stale. One that appears while the data loads is meant for it.
  stale_stop_ = fs::exists(path_ / kStop);
}

// The lock file stays, since removing it would let two runs lock two files. The lock itself ends with the
// process, however that ends.
RunFolder::~RunFolder() {
  std::error_code ignored;
  if (!new_input_.empty()) fs::remove(new_input_, ignored);
  if (created_) {
    fs::remove(path_ / kLock, ignored);
    fs::remove(path_, ignored);
  }
}

void RunFolder::lock() const {
  if (!lock_.is_open() || ::access(path_.c_str(), W_OK) != 0) refuse(path_, std::strerror(errno));
  // Other errors mean a file system without locks, which is no reason not to run.
  if (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(path_, "another run is using this folder; wait for it, or set output to another");
  }
}

bool RunFolder::would_replace(const fs::path& file) const {
  std::error_code absent;
  return fs::equivalent(path_, file, absent) || std::ranges::any_of(results_, [&](const auto& name) {
           return fs::equivalent(path_ / name, file, absent);
         });
}

fs::path RunFolder::save_standard_input() {
  const fs::path draft = path_ / "stdin.copying";
  InputFile input("-");
  OutputFile copy(draft);
  Hash hash;
  std::string piece;
  for (bool more = true; more; piece.clear()) {
    more = input.append_to(piece, kCopyBytes);
    hash.add(bytes_of(piece));
    copy.write(bytes_of(piece));
  }
  copy.commit();
  fs::path file = path_ / fmt::format("stdin.{:016x}", hash.value());
  if (!fs::exists(file)) new_input_ = file;
  fs::rename(draft, file);
  return file;
}

std::optional<fs::path> RunFolder::set_results_aside() const {
  if (!fs::exists(path_ / "result.json")) return std::nullopt;
  const fs::path aside = create_new(path_, "before");
  for (const std::string& name : results_) {
    if (fs::exists(path_ / name)) fs::rename(path_ / name, aside / name);
  }
  if (fs::exists(path_ / kConfigFile)) fs::copy_file(path_ / kConfigFile, aside / kConfigFile);
  return aside;
}

void RunFolder::begin(const std::string& settings) {
  created_ = false;
  new_input_.clear();
  if (stale_stop_) fs::remove(path_ / kStop);
  fs::remove(path_ / "result.json");
  if (reuse_ == Reuse::kOverwrite) {
    for (const std::string& name : results_) fs::remove(path_ / name);
  }
  config_text_ = std::string(kConfigHeading) + settings;
  write_file(path_ / kConfigFile, config_text_);
}

bool RunFolder::poll_stop_file() {
  if (!stop_file_seen_ && (!since_stop_poll_ || since_stop_poll_->seconds() >= kStopPollSeconds)) {
    since_stop_poll_.emplace();
    std::error_code unreadable;
    stop_file_seen_ = fs::exists(path_ / kStop, unreadable);
  }
  return stop_file_seen_;
}

}  // namespace Atoll
