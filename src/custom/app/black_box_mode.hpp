// A run that minimises a black box.
#pragma once

#include "app/problem.hpp"
#include "custom/black_box.hpp"

namespace Atoll::custom {

struct BlackBoxSettings {
  BlackBox box;
  Options options;
};

Keys black_box_keys(BlackBoxSettings& settings);

inline Key file_key(std::optional<std::filesystem::path>& file) {
  return data_key("custom.file", file, "The data of a program built on the library.");
}

// Who has called, which decides how a run is repeated.
enum class Caller { kAtoll, kProgram, kPython };

// The box gives the keys their defaults. `on_result`, unless empty, is called on every rank.
std::unique_ptr<Mode> make_black_box_mode(const BlackBox& box, Caller caller,
                                          std::function<void(const BlackBoxResult&)> on_result = {});

}  // namespace Atoll::custom
