// Runs as a data set: each query's pool of the documents that any run returned, with features from each run.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rank/dataset.hpp"
#include "rank/trec.hpp"

namespace Atoll::rank {

// Features 1 to `runs` are the runs' scores, each scaled so that a query's range from 0 to 1. The ranks
// follow, from 1. Both are 0 where a run lacks the document. Only the first features have names, which are
// the runs'.
inline int rank_feature(int score_feature, int runs) { return score_feature + runs; }
inline int runs_in(const Dataset& pool) { return (pool.width - 1) / 2; }

// With qrels, the pool is of the queries that they judge, and its metrics are trec_eval's. Documents are in
// descending order of their names, which is how trec_eval breaks ties. Throws InputError for a value that is
// out of range, a query or a document that comes twice, or qrels that judge none of the queries.
Dataset pool_runs(std::span<const TrecTable> runs, const TrecTable* qrels = nullptr);

// Their own names, or else the parts of their paths in which they differ: "bm25" and "splade" for
// dl19.bm25.run and dl19.splade.run.
std::vector<std::string> run_names(std::span<const TrecTable> runs);

bool has_every_query(const Dataset& pool, std::span<const TrecTable> runs);

}  // namespace Atoll::rank
