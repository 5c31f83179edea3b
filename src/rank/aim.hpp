// What a search maximises besides the fitness, as Aim describes it, in double precision.
#pragma once

#include "rank/metrics.hpp"

namespace Atoll::rank {

// Of a document, times the aim's direction.
inline double secondary_value(const Dataset& data, const Document& document) {
  return data.aim.direction * feature_value(data, document, data.aim.secondary);
}

// The sum of the discounts of so many results.
double total_discount(int results);

// The mean over the queries of the discounted sum of secondary_value(), with ties averaged.
double mean_secondary(const Dataset& data, std::span<const double> scores, int depth);

// What the search sees in these scores.
double aim_value(const Dataset& data, std::span<const double> scores, const Metric& fitness,
                 const Convention& convention, LabelRange predictable);

// Gives each query its fitness under the baseline's scores.
void set_references(Dataset& data, std::span<const double> scores, const Metric& fitness, EmptyQueries empty);

// The rate at which all that a ranking can gain in the secondary sum, over a random one, is worth all that it
// can gain in the fitness. It is 0 if the feature varies in no query.
double even_rate(const Dataset& data, const Metric& fitness, EmptyQueries empty);

}  // namespace Atoll::rank
