#include "io/batch_files.hpp"

#include <algorithm>
#include <functional>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> list_folder(const fs::path& folder, Extensions preferred) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const bool hidden = entry.path().filename().native().starts_with('.');
    if (entry.is_regular_file() && !hidden && !has_extension(entry, {".TOUR", ".SOL", ".CYC"}))
      files.push_back(entry);
  }
  const auto is_preferred = [&](const fs::path& file) { return has_extension(file, preferred); };
  if (std::ranges::any_of(files, is_preferred)) std::erase_if(files, std::not_fn(is_preferred));
  if (files.empty()) throw InputError(folder, "this folder holds no instance; name one that does");
  std::ranges::sort(files);
  return files;
}

}  // namespace

fs::path without_gz(const fs::path& file) {
  return file.extension() == ".gz" ? fs::path(file).replace_extension() : file;
}

bool has_extension(const fs::path& file, Extensions extensions) {
  return std::ranges::count(extensions, to_upper(without_gz(file).extension().native())) > 0;
}

std::vector<fs::path> list_batch_files(const std::vector<fs::path>& inputs, Extensions preferred) {
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    if (fs::is_directory(input)) {
      std::ranges::move(list_folder(input, preferred), std::back_inserter(files));
    } else if (fs::exists(input) && !fs::is_regular_file(input)) {
      throw InputError(input,
                       "a batch is read more than once, which a pipe cannot be; save it, or pass it as -");
    } else {
      files.push_back(input);
    }
  }
  return files;
}

}  // namespace Atoll
