// The lines of a text file of any size, one at a time.
#pragma once

#include <memory>
#include <optional>

#include "io/chunks.hpp"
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

 private:
  static constexpr std::size_t kChunkBytes = 1 << 18;

  Chunks chunks_;
  std::shared_ptr<const std::string> chunk_;
  Lines lines_{""};
  std::int64_t number_ = 0;
};

}  // namespace Atoll
