// Instances, tours, batches and bounds.
#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <set>

#include "app/report/map.hpp"
#include "geo/io/coordinate_columns.hpp"
#include "python/src/calls.hpp"
#include "python/src/options.hpp"
#include "support/bytes.hpp"
#include "tsp/app/input.hpp"
#include "tsp/app/keys.hpp"
#include "tsp/batch/solve.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/solve.hpp"

namespace Atoll::python {
namespace {

// The first two columns.
std::vector<Point> places_in(const Array<double, 2>& rows) {
  std::vector<Point> places(rows.shape(0));
  for (std::size_t row = 0; row < places.size(); ++row) places[row] = {rows(row, 0), rows(row, 1)};
  return places;
}

tsp::Instance from_points(const Array<double, 2>& points) {
  tsp::Instance instance = tsp::instance_from_points(places_in(points));
  if (points.shape(1) == 3) {
    for (int city = 0; city < instance.size; ++city) instance.heights.push_back(points(city, 2));
  }
  return instance;
}

tsp::Instance from_latlon(const Array<double, 2>& places, const std::string& argument) {
  return naming(argument, [&] { return tsp::instance_from_latlon(places_in(places)); });
}

// The columns that a table with these headings has its coordinates in, and whether they are degrees.
std::pair<Columns, bool> coordinate_columns(const std::vector<std::string>& headings) {
  Row header;
  header.cells.assign(headings.begin(), headings.end());
  const geo::CoordinateColumns found = geo::named_coordinates(header);
  return {found.axes, found.surface == geo::Surface::kGlobe};
}

template <class Real>
tsp::Instance from_matrix(const Array<Real, 2>& matrix) {
  const std::size_t cities = matrix.shape(0);
  if (cities > geo::kMaxMatrixPlaces)
    throw InputError(
        fmt::format("matrix: there are {} cities; the limit is {}", cities, geo::kMaxMatrixPlaces));
  std::vector<double> distances;
  distances.reserve(matrix.size());
  for (std::size_t from = 0; from < cities; ++from) {
    for (std::size_t to = 0; to < matrix.shape(1); ++to) distances.push_back(matrix(from, to));
  }
  return tsp::instance_from_matrix(static_cast<int>(cities), std::move(distances));
}

// The keywords are `accept`, and the keys that say how a file is read.
tsp::Instance read_instance(const std::filesystem::path& path, const std::string& encoding,
                            const nb::dict& keywords) {
  tsp::Settings settings;
  Keys keys = option_keys(settings.options) + tsp::tour_keys(settings);
  const std::set<std::string> names{"accept", "tsp.format", "tsp.columns", "tsp.decimal", "tsp.distance"};
  std::erase_if(keys, [&](const Key& key) { return !names.contains(key.name); });
  set_keywords(keywords, keys);
  settings.options.door = Door::kPython;
  const WithoutGil released;
  return tsp::read_instance(path, tsp::read_options(settings, encoding)).instance;
}

nb::bytes pickled(const tsp::Instance& instance) {
  ByteWriter writer;
  writer.put_array(instance.name)
      .put(instance.size)
      .put(instance.norm)
      .put(instance.rounding)
      .put(instance.rounded);
  writer.put(instance.radius).put(instance.declared).put_array(instance.points).put_array(instance.heights);
  writer.put_array(instance.matrix)
      .put_array(instance.diagonal)
      .put_array(instance.shown)
      .put(instance.names.size());
  for (const std::string& name : instance.names) writer.put_array(name);
  for (const auto& [from, to] : instance.fixed_edges) writer.put(from).put(to);
  const Bytes bytes = writer.take();
  return nb::bytes(bytes.data(), bytes.size());
}

tsp::Instance unpickled(const nb::bytes& state) {
  ByteReader reader(bytes_of(std::string_view(state.c_str(), state.size())));
  const auto get = [&]<class T>(T& member) { member = reader.get<T>(); };
  const auto get_array = [&]<class T>(std::vector<T>& member) { member = reader.get_array<T>(); };
  tsp::Instance instance;
  instance.name = to_text(reader.get_view());
  get(instance.size);
  get(instance.norm);
  get(instance.rounding);
  get(instance.rounded);
  get(instance.radius);
  get(instance.declared);
  get_array(instance.points);
  get_array(instance.heights);
  get_array(instance.matrix);
  get_array(instance.diagonal);
  get_array(instance.shown);
  for (auto names = reader.get<std::size_t>(); names > 0; --names)
    instance.names.push_back(to_text(reader.get_view()));
  while (!reader.done()) instance.fixed_edges.push_back({reader.get<int>(), reader.get<int>()});
  return instance;
}

nb::object coordinates_of(const tsp::Instance& instance) {
  std::vector<double> values;
  values.reserve(2 * instance.shown.size());
  for (const tsp::Point& place : instance.shown) values.insert(values.end(), {place.x, place.y});
  return to_numpy(std::move(values));
}

// A config gives the ends as names, so they are not among the keywords.
Options tour_options(const nb::dict& keywords, Keys (*keys_of)(tsp::Settings&), std::optional<int> start,
                     std::optional<int> end) {
  Options options = options_from(keywords, keys_of);
  options.tsp.start = start;
  options.tsp.end = end;
  return options;
}

nb::dict solve_tour(const tsp::Instance& instance, const std::string& argument, std::optional<int> start,
                    std::optional<int> end, std::vector<int> initial, const nb::dict& keywords,
                    nb::handle monitor) {
  Options options = tour_options(keywords, tsp::tour_keys, start, end);
  options.tsp.initial = std::move(initial);
  TspResult result = MonitorObserver(monitor).run([&](Observer& observer) {
    return naming(argument, [&] { return solve(instance, options, observer); });
  });
  nb::dict fields;
  fields["order"] = to_numpy(std::move(result.order));
  fields["length"] = result.passable ? result.length : INFINITY;
  fields["passable"] = result.passable;
  fields["closed"] = options.tsp.route == RouteKind::kClosed;
  fields["lower_bound"] = result.lower_bound;
  fields["gap"] = result.gap;
  fields["run"] = run_fields(result.run);
  return fields;
}

double bound_tour(const tsp::Instance& instance, const std::string& argument, std::optional<int> start,
                  std::optional<int> end, const nb::dict& keywords, nb::handle monitor) {
  const Options options = tour_options(keywords, tsp::tour_keys, start, end);
  return MonitorObserver(monitor).run([&](Observer& observer) {
    return naming(argument, [&] { return lower_bound(instance, options, observer); });
  });
}

nb::dict solve_batch(const std::vector<tsp::Instance>& batch, const std::string& argument,
                     std::optional<int> start, std::optional<int> end, const nb::dict& keywords,
                     nb::handle monitor) {
  const Options options = tour_options(keywords, tsp::batch_keys, start, end);
  BatchResult result = MonitorObserver(monitor).run(
      [&](Observer& observer) { return naming(argument, [&] { return solve(batch, options, observer); }); });
  nb::list tours;
  for (BatchTour& tour : result.tours)
    tours.append(nb::make_tuple(to_numpy(std::move(tour.order)), tour.length, tour.passable));
  nb::dict fields;
  fields["tours"] = tours;
  fields["run"] = run_fields(result.run);
  return fields;
}

std::string draw_route(const Array<double, 2>& stops, bool on_globe) {
  const std::vector<GridPoint> places = project_to_grid(places_in(stops), on_globe);
  return plain_svg(places, path_data(places));
}

}  // namespace

void bind_tours(nb::module_& module) {
  using nb::arg;
  nb::class_<tsp::Instance>(module, "Instance")
      .def(nb::init<const tsp::Instance&>())
      .def_static("from_points", from_points)
      .def_static("from_latlon", from_latlon)
      .def_static("from_matrix", from_matrix<double>)
      .def_static("from_matrix", from_matrix<float>)
      .def_static("read", read_instance)
      .def("__getstate__", pickled)
      .def("__setstate__", [](tsp::Instance& instance,
                              const nb::bytes& state) { new (&instance) tsp::Instance(unpickled(state)); })
      .def_prop_ro("name", [](const tsp::Instance& instance) { return to_str(instance.name); })
      .def_ro("size", &tsp::Instance::size)
      .def_prop_ro("on_globe",
                   [](const tsp::Instance& instance) { return instance.norm == tsp::Norm::kSphere; })
      .def_rw("fixed_edges", &tsp::Instance::fixed_edges)
      .def("coordinates", coordinates_of);
  module.def("solve_tour", solve_tour, arg(), arg(), arg().none(), arg().none(), arg(), arg(), arg());
  module.def("bound_tour", bound_tour, arg(), arg(), arg().none(), arg().none(), arg(), arg());
  module.def("solve_batch", solve_batch, arg(), arg(), arg().none(), arg().none(), arg(), arg());
  module.def("coordinate_columns", coordinate_columns);
  module.def("draw_route", draw_route);
}

}  // namespace Atoll::python
