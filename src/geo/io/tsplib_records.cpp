#include "geo/io/tsplib_records.hpp"

#include <algorithm>

#include "io/pieces.hpp"
#include "kernels/common/portable.hpp"

namespace Atoll::geo {
namespace {

std::size_t count_words(std::string_view text) {
  std::size_t words = 0;
  while (!take_word(text).empty()) ++words;
  return words;
}

}  // namespace

RecordSection::RecordSection(const Tokeniser& section, int threads) : start_(section) {
  const std::vector<std::string_view> texts =
      split_at_lines(section.rest(), std::max(section.rest().size() / threads, kPieceBytes));
  std::vector<std::size_t> words(texts.size());
  std::vector<std::int64_t> lines(texts.size());
  parallel_for(threads, std::ssize(texts), [&](std::int64_t piece, int /*thread*/) {
    words[piece] = count_words(texts[piece]);
    lines[piece] = std::ranges::count(texts[piece], '\n');
  });
  Tokeniser start = section;
  for (std::size_t piece = 0; piece < texts.size(); ++piece) {
    pieces_.push_back({start, words_, words_ + words[piece]});
    words_ += words[piece];
    start.skip(texts[piece].size(), lines[piece]);
  }
}

// A record belongs to the piece that has its first word.
void RecordSection::for_each_range(std::size_t width,
                                   const std::function<void(Tokeniser&, Range)>& read) const {
  if (pieces_.empty()) return;
  in_parallel(static_cast<int>(pieces_.size()), [&](int index) {
    const Piece& piece = pieces_[index];
    const std::size_t first_record = divide_up(piece.first_word, width);
    Tokeniser words = piece.start;
    for (std::size_t word = piece.first_word; word < first_record * width; ++word) words.word("a number");
    read(words, {static_cast<int>(first_record), static_cast<int>(divide_up(piece.end_word, width))});
  });
}

}  // namespace Atoll::geo
