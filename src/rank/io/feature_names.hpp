// A file that names a model's features, for exports.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/encoding.hpp"
#include "rank/model.hpp"

namespace Atoll::rank {

// One name a line in the features' order, lines of `id name`, or XGBoost's feature map: `id name type`.
// Returns the names by id. Throws InputError unless every feature of the model has a name of its own.
std::vector<std::string> read_feature_names(const std::filesystem::path& path, const Model& model,
                                            const std::string& encoding = kDefaultEncoding);

}  // namespace Atoll::rank
