// A model as model.json. docs/reference/ranking-files.md gives the format. Reading throws InputError.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "rank/io/read_options.hpp"
#include "rank/model.hpp"

namespace Atoll::rank {

// As in the file.
std::string_view name_of(ModelKind kind);

std::string model_to_json(const Model& model);
Model model_from_json(std::string_view text, const std::filesystem::path& origin);
Model read_model(const std::filesystem::path& path);

// Options that read a data file's features as the model numbers them.
ReadOptions options_for(const Model& model);

}  // namespace Atoll::rank
