// What a caller knows about a data file before it is read.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "io/encoding.hpp"
#include "rank/model.hpp"
#include "support/data_checks.hpp"

namespace Atoll::rank {

struct ReadOptions {
  ColumnNames columns;
  std::string encoding = kDefaultEncoding;

  // The features of the training data, which another file is cut or padded to. A width of 0 takes all there
  // are.
  int width = 0;
  std::vector<std::string> feature_names;
  int first_id = 1;
  std::vector<int> needed_features;  // the ids of those that a model may use

  bool need_labels = true;
  bool need_queries = true;  // without, a file that has none is one query
  bool keep_document_names = false;

  int threads = 1;
  std::size_t memory = std::numeric_limits<std::size_t>::max();
  std::size_t chunk_bytes = 1 << 18;

  // Called on the caller's thread.
  std::function<void(double share)> progress = [](double) {};

  DataChecks checks;

  bool is_training() const { return width == 0; }
};

}  // namespace Atoll::rank
