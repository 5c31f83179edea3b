// What a TREC run or a file of qrels holds. Installed, so limited to C++17.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace Atoll::rank {

struct TrecDocument {
  std::string name;
  double value = 0;  // a score in a run, and a label in qrels
};

// Its documents may come in any order.
struct TrecQuery {
  std::string name;
  std::vector<TrecDocument> documents;
};

struct TrecTable {
  std::filesystem::path path;  // for messages
  std::vector<TrecQuery> queries;
  std::string name = {};  // of a run, which is otherwise named after its file
};

}  // namespace Atoll::rank
