// A TSPLIB section as records of equally many words, which threads read side by side. Line ends may fall
// anywhere between words.
#pragma once

#include <functional>
#include <vector>

#include "cluster/threads.hpp"
#include "geo/io/tsplib_document.hpp"

namespace Atoll::geo {

class RecordSection {
 public:
  // Counts the words.
  RecordSection(const Tokeniser& section, int threads);

  const Tokeniser& start() const { return start_; }
  std::size_t words() const { return words_; }

  // Calls read(tokeniser, records) for ranges that cover all records, with the tokeniser at the range's first
  // word. `width` must divide the number of words. Of several faults, the first in the file is thrown.
  void for_each_range(std::size_t width, const std::function<void(Tokeniser&, Range)>& read) const;

 private:
  struct Piece {
    Tokeniser start;  // which runs on to the section's end
    std::size_t first_word;
    std::size_t end_word;
  };

  Tokeniser start_;
  std::vector<Piece> pieces_;  // at most one for each thread
  std::size_t words_ = 0;
};

}  // namespace Atoll::geo
