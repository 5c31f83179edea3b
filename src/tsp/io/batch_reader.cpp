#include "tsp/io/batch_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "io/batch_files.hpp"
#include "io/line_stream.hpp"
#include "io/npy.hpp"
#include "io/npz.hpp"
#include "support/errors.hpp"
#include "tsp/io/batch_archive.hpp"
#include "tsp/io/batch_line.hpp"
#include "tsp/io/tour_file.hpp"
#include "tsp/io/tour_numbers.hpp"

namespace Atoll::tsp {
namespace {

namespace fs = std::filesystem;

Instance instance_of_points(std::vector<Point> points, const ReadOptions& options) {
  if (options.longitude_first) {
    for (Point& point : points) std::swap(point.x, point.y);
  }
  if (options.format == TableFormat::kGlobe) return instance_from_latlon(std::move(points));
  Instance instance = instance_from_points(std::move(points));
  instance.norm = options.norm.value_or(Norm::kEuclidean);
  if (options.format == TableFormat::kPlane) instance.declared = geo::Declared::kPlane;
  return instance;
}

// Names the origin in what `parse` throws.
EntryLoader loader_at(std::string origin, std::function<BatchEntry()> parse) {
  return [origin = std::move(origin), parse = std::move(parse)] {
    BatchEntry entry = with_origin(origin, parse);
    entry.origin = origin;
    return entry;
  };
}

EntryLoader next_line(LineStream& lines, const fs::path& file, const ReadOptions& options) {
  const std::optional<StreamedLine> line = lines.next_with_text();
  if (!line) return {};
  return loader_at(fmt::format("{}:{}", file.string(), line->number), [line = *line, options] {
    // Without checks, a line is points unless the user says otherwise.
    const bool is_of_points = options.format == TableFormat::kAuto && !options.checks.enabled;
    BatchLine parsed = parse_batch_line(line.text, is_of_points ? TableFormat::kPlane : options.format);
    return BatchEntry{parsed.matrix.empty() ? instance_of_points(std::move(parsed.points), options)
                                            : instance_from_matrix(parsed.cities, std::move(parsed.matrix)),
                      {},
                      std::move(parsed.tour)};
  });
}

EntryLoader next_array(NpyStream& arrays, const fs::path& file, const ReadOptions& options) {
  const std::vector<std::size_t>& shape = arrays.shape();
  const bool are_points = shape[2] == 2 && options.format != TableFormat::kMatrix;
  const std::size_t max_cities = are_points ? geo::kMaxPlaces : geo::kMaxMatrixPlaces;
  if ((!are_points && shape[1] != shape[2]) || shape[1] == 0 || shape[1] > max_cities) {
    throw InputError(file,
                     fmt::format("the array's shape is ({}); give (count, n, 2) for points or (count, n, n) "
                                 "for matrices, with n from 1 to {} or {}",
                                 fmt::join(shape, ", "), geo::kMaxPlaces, geo::kMaxMatrixPlaces));
  }
  const std::size_t index = arrays.position();
  const auto values = std::make_shared<std::vector<double>>(arrays.next());
  if (values->empty()) return {};
  const auto cities = static_cast<int>(shape[1]);
  return loader_at(fmt::format("{}[{}]", file.string(), index), [values, cities, are_points, options] {
    if (!are_points) return BatchEntry{instance_from_matrix(cities, *values), {}, {}};
    std::vector<Point> points(cities);
    for (int city = 0; city < cities; ++city) points[city] = {(*values)[2 * city], (*values)[2 * city + 1]};
    return BatchEntry{instance_of_points(std::move(points), options), {}, {}};
  });
}

EntryLoader next_of_archive(const BatchArchive& archive, const fs::path& file, const ReadOptions& options) {
  EntryLoader load = next_array(*archive.instances, file, options);
  if (!archive.tours) return load;
  std::vector<double> numbers = archive.tours->next();  // after the last too, which checks the array's end
  if (!load) return {};
  return [load = std::move(load), numbers = std::move(numbers)] {
    BatchEntry entry = load();
    entry.reference =
        with_origin(entry.origin, [&] { return tour_from_numbers(numbers, entry.instance.size).tour; });
    return entry;
  };
}

// TSPLIB keeps the optimal tour of NAME.tsp in NAME.opt.tour.
BatchEntry read_whole_file(const fs::path& file, const ReadOptions& options) {
  ParseResult parsed = read_instance(file, options);
  parsed.instance.name = without_gz(file).stem();
  BatchEntry entry{std::move(parsed.instance), file, {}};
  for (const char* const extension : {".opt.tour", ".opt.tour.gz"}) {
    const fs::path tour = without_gz(file).replace_extension(extension);
    if (fs::exists(tour)) entry.reference = read_tour(tour, entry.instance.size).tour;
  }
  return entry;
}

}  // namespace

EntryLoader BatchReader::next() {
  while (true) {
    if (EntryLoader loader = current_ ? current_() : nullptr) return loader;
    if (opened_ == files_.size()) return {};
    current_ = open(files_[opened_++]);
  }
}

bool BatchReader::holds_lines(const fs::path& file, std::string_view opening) const {
  if (format_ == BatchFormat::kLines) return true;
  if (!options_.columns.empty() || options_.format == TableFormat::kPairs) return false;
  if (options_.format == TableFormat::kMatrix) return begins_with_matrix_line(opening);
  if (looks_like_batch_lines(opening)) return true;
  if (may_be_batch_lines_with_commas(opening)) {
    options_.checks.refuse("commas", file,
                           "this would be read as one table, but each of its lines could be an instance; set "
                           "batch.format=lines or batch.format=files");
  }
  return false;
}

BatchReader::FileStream BatchReader::open_list(const fs::path& file) const {
  if (is_zip(file)) {
    const auto archive = std::make_shared<BatchArchive>(open_batch_archive(file));
    if (!archive->instances)
      throw InputError(
          file, "the archive has no array of instances; give one of shape (count, n, 2) or (count, n, n)");
    return [archive, file, options = options_] { return next_of_archive(*archive, file, options); };
  }
  if (const std::shared_ptr<NpyStream> arrays = NpyStream::open(file)) {
    if (arrays->shape().size() == kInstanceAxes)
      return [arrays, file, options = options_] { return next_array(*arrays, file, options); };
  } else if (format_ != BatchFormat::kFiles) {
    const auto lines = std::make_shared<LineStream>(file, options_.encoding);
    if (holds_lines(file, lines->opening()))
      return [lines, file, options = options_] { return next_line(*lines, file, options); };
  }
  return {};
}

BatchReader::FileStream BatchReader::open(const fs::path& file) const {
  if (FileStream list = open_list(file)) return list;
  EntryLoader only = [file, options = options_] { return read_whole_file(file, options); };
  return [only = std::move(only)]() mutable { return std::exchange(only, nullptr); };
}

}  // namespace Atoll::tsp
