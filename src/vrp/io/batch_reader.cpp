#include "vrp/io/batch_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "io/batch_files.hpp"
#include "io/line_stream.hpp"
#include "io/npz.hpp"
#include "support/errors.hpp"
#include "vrp/io/reader.hpp"
#include "vrp/io/route_files.hpp"

namespace Atoll::vrp {
namespace {

namespace fs = std::filesystem;

bool holds_lines(const LineStream& lines) {
  Lines opening(lines.opening());
  std::optional<std::string_view> line = opening.next();
  while (line && !has_items(*line)) line = opening.next();
  return is_instance_line(line.value_or(""));
}

BatchEntry entry_at(std::string origin, std::function<NamedParts()> parts) {
  const auto load = [origin, parts = std::move(parts)] {
    return with_origin(origin, [&] { return instance_from_parts(parts()); });
  };
  return {std::move(origin), load};
}

std::optional<BatchEntry> next_line(LineStream& lines, const fs::path& file) {
  std::optional<StreamedLine> line = lines.next();
  while (line && !has_items(line->text)) line = lines.next();
  if (!line) return std::nullopt;
  return entry_at(fmt::format("{}:{}", file.string(), line->number),
                  [line = *line] { return parse_parts(line.text); });
}

// Each array has a row for each instance, or is a single number for all.
class Archive {
 public:
  explicit Archive(fs::path file) : file_(std::move(file)) {
    for (auto& [name, array] : open_npz(file_)) {
      if (array->shape().empty()) {
        constants_[name] = array->next();
      } else {
        arrays_.emplace(name, std::move(array));
      }
    }
    if (arrays_.empty()) throw InputError(file_, "the archive has no array with a row for each instance");
    for (const auto& [name, array] : arrays_) {
      const auto& [first_name, first] = *arrays_.begin();
      if (array->shape()[0] == first->shape()[0]) continue;
      throw InputError(file_,
                       fmt::format("{} has {} rows, and {} has {}; give each a row for each instance",
                                   quote(first_name), first->shape()[0], quote(name), array->shape()[0]));
    }
  }

  std::optional<BatchEntry> next() {
    const NpyStream& first = *arrays_.begin()->second;
    const std::size_t index = first.position();
    NamedParts parts = constants_;
    for (auto& [name, array] : arrays_) parts[name] = array->next();
    if (index == first.shape()[0]) return std::nullopt;
    return entry_at(fmt::format("{}[{}]", file_.string(), index),
                    [parts = std::move(parts)] { return parts; });
  }

 private:
  fs::path file_;
  NamedParts constants_;
  NpzArrays arrays_;
};

// CVRPLIB keeps the solution of NAME.vrp in NAME.sol.
LabelledInstance read_whole_file(const fs::path& file, const Encoding& encoding) {
  LabelledInstance labelled{read_instance(file, encoding), {}};
  labelled.instance.places.name = without_gz(file).stem();
  for (const char* const extension : {".sol", ".sol.gz"}) {
    const fs::path solution = without_gz(file).replace_extension(extension);
    if (fs::exists(solution)) labelled.reference = read_solution(solution, labelled.instance);
  }
  return labelled;
}

}  // namespace

bool holds_fleets(const std::vector<fs::path>& inputs, const Encoding& encoding) {
  if (inputs.empty() || is_standard_input(inputs.front())) return false;
  try {
    // A folder that has tours too is one of tours.
    const std::vector<fs::path> files = list_batch_files({inputs.front()}, {".VRP", ".TSP", ".ATSP"});
    if (std::ranges::any_of(files, [](const fs::path& file) {
          return has_extension(file, {".TSP", ".ATSP"});
        }))
      return false;
    if (is_zip(files.front())) {
      return std::ranges::any_of(open_npz(files.front()),
                                 [](const auto& array) { return is_part_of_fleets_only(array.first); });
    }
    const LineStream lines(files.front(), encoding);
    return holds_lines(lines) || looks_like_instance(lines.opening());
  } catch (const InputError&) {
    return false;
  }
}

BatchReader::BatchReader(const std::vector<fs::path>& inputs, Encoding encoding)
    : files_(list_batch_files(inputs, {".VRP"})), encoding_(std::move(encoding)) {}

std::optional<BatchEntry> BatchReader::next() {
  while (true) {
    if (std::optional<BatchEntry> entry = current_ ? current_() : std::nullopt) return entry;
    if (opened_ == files_.size()) return std::nullopt;
    current_ = open(files_[opened_++]);
  }
}

BatchReader::FileStream BatchReader::open(const fs::path& file) const {
  if (is_zip(file)) return [archive = std::make_shared<Archive>(file)] { return archive->next(); };
  if (const auto lines = std::make_shared<LineStream>(file, encoding_); holds_lines(*lines))
    return [lines, file] { return next_line(*lines, file); };
  std::optional<BatchEntry> only(
      {file, [file, encoding = encoding_] { return read_whole_file(file, encoding); }});
  return [only = std::move(only)]() mutable { return std::exchange(only, std::nullopt); };
}

}  // namespace Atoll::vrp
