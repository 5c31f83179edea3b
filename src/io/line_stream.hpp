// The lines of a text file of any size, one at a time.
#pragma once

#include <memory>
#include <optional>

#include "io/chunks.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {

struct StreamedLine {
  std::string_view text;
  std::int64_t number = 0;
  std::shared_ptr<const std::string> storage;  // keeps the text alive
};

class LineStream {
 public:
  LineStream(const std::filesystem::path& path, const Encoding& encoding)
      : chunks_(path, encoding, kChunkBytes) {}

  // The first lines of the file. Valid until the first call of next().
  std::string_view opening() const { return chunks_.opening(); }

  std::optional<StreamedLine> next() {
    std::optional<std::string_view> line = lines_.next();
    if (!line) {
      const auto chunk = std::make_shared<std::string>();
      if (!chunks_.next(*chunk)) return std::nullopt;
      chunk_ = chunk;
      lines_ = Lines(*chunk_);
      line = lines_.next();
    }
    return StreamedLine{line.value_or(""), ++number_, chunk_};
  }

  // Passes over blank lines.
  std::optional<StreamedLine> next_with_text() {
    std::optional<StreamedLine> line = next();
    while (line && trim(line->text).empty()) line = next();
    return line;
  }

 private:
  static constexpr std::size_t kChunkBytes = 1 << 18;

  Chunks chunks_;
  std::shared_ptr<const std::string> chunk_;
  Lines lines_{""};
  std::int64_t number_ = 0;
};

// A file that an option names, with a line for each instance of a batch, as the result file `model` has.
class CompanionLines {
 public:
  CompanionLines(const std::filesystem::path& path, const char* option, const char* model)
      : lines_(path, kAlwaysUtf8), option_(option), model_(model) {}

  // The next instance's line, unless it is blank. Throws OptionError if the file and the batch do not end
  // together.
  std::optional<StreamedLine> next(bool is_instance_left) {
    std::optional<StreamedLine> line = is_instance_left ? lines_.next() : lines_.next_with_text();
    if (line.has_value() != is_instance_left)
      throw OptionError(option_, std::string("it needs a line for each instance, as ") + model_ + " has");
    return line && !trim(line->text).empty() ? line : std::nullopt;
  }

 private:
  LineStream lines_;
  const char* option_;
  const char* model_;
};

}  // namespace Atoll
