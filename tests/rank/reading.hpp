// What the tests of ranking files share.
#pragma once

#include <fmt/core.h>

#include "rank/documents.hpp"
#include "rank/io/reader.hpp"
#include "tests/common/testing.hpp"

namespace Atoll::rank {

using testing::ElementsAre;
using testing::HasSubstr;

// Queries in brackets, each document as its label and its features from the first id on.
inline std::string spelled(const Dataset& data) {
  std::string text;
  for (const Query& query : data.queries) {
    text += '[';
    for (const Document& document : documents_of(data, query)) {
      text += fmt::format("{}:", document.label);
      for (int id = data.first_id; id < data.width; ++id) text += fmt::format(" {}", document.features[id]);
      text += ';';
    }
    text += ']';
  }
  return text;
}

inline constexpr const char* kClean = "[2: 0.5 0 -3;0: 1.25 40 0;][1: 0 0 7;]";

class DataFiles : public testing::Test {
 protected:
  Dataset read(std::string_view text) const { return read_dataset(folder.write("data", text), options); }

  TemporaryFolder folder;
  ReadOptions options;
};

}  // namespace Atoll::rank
