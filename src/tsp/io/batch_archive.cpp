#include "tsp/io/batch_archive.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/npz.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {

BatchArchive open_batch_archive(const std::filesystem::path& file) {
  BatchArchive archive;
  for (auto& [name, array] : open_npz(file)) {
    const std::size_t axes = array->shape().size();
    if (axes < kTourAxes) continue;
    std::unique_ptr<NpyStream>& part = axes == kTourAxes ? archive.tours : archive.instances;
    if (part || axes > kInstanceAxes) {
      throw InputError(
          file, fmt::format("the array {} has no clear use; save one array of instances, of shape (count, "
                            "n, 2) or (count, n, n), and at most one of tours, of shape (count, n)",
                            quote(name)));
    }
    part = std::move(array);
  }
  if (archive.instances && archive.tours && archive.instances->shape()[0] != archive.tours->shape()[0]) {
    throw InputError(file,
                     fmt::format("the archive has {} instances and {} tours; give a tour for each, or none",
                                 archive.instances->shape()[0], archive.tours->shape()[0]));
  }
  return archive;
}

}  // namespace Atoll::tsp
