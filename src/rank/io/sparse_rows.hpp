// LETOR and SVMlight text: `label [qid:Q] id:value ... [# comment]`.
#pragma once

#include "rank/io/rows.hpp"

namespace Atoll::rank {

// Whether the first lines of a file are in this format.
bool looks_sparse(std::string_view opening);

class SparseParser : public RowParser {
 public:
  bool parse(std::string_view line, ParsedRow& row, std::vector<FeatureValue>& entries) override;

 private:
  void refuse_repeats(const FeatureValue* first, const FeatureValue* last);

  std::vector<int> ids_;
};

}  // namespace Atoll::rank
