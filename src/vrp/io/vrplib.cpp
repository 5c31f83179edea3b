// VRPLIB: lines of `KEY : VALUE`, and sections with a row for each place, numbered from 1.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "vrp/io/vrplib_variants.hpp"

namespace Atoll::vrp {
namespace {

constexpr std::size_t kLeastBytesPerPlace = 4;

// The types, and the section that each must have.
const std::map<std::string, std::string> kTypes{{"ACVRP", "DEMAND"},
                                                {"ATSP", ""},
                                                {"CVRP", "DEMAND"},
                                                {"CVRPTW", "DEMAND"},
                                                {"HFVRP", "CAPACITY"},
                                                {"MDVRP", "VEHICLES_DEPOT"},
                                                {"MDVRPTW", "VEHICLES_DEPOT"},
                                                {"MTVRP", "VEHICLES_RELOAD_DEPOT"},
                                                {"MTVRPTW", "VEHICLES_RELOAD_DEPOT"},
                                                {"MTVRPTWR", "VEHICLES_RELOAD_DEPOT"},
                                                {"PCVRP", "PRIZE"},
                                                {"PCVRPTW", "PRIZE"},
                                                {"SDVRPTW", "VEHICLES_ALLOWED_CLIENTS"},
                                                {"TSP", ""},
                                                {"VRP", "DEMAND"},
                                                {"VRPSPD", "BACKHAUL"},
                                                {"VRPTW", "DEMAND"}};

class VrplibParser {
 public:
  VrplibParser(Cursor& cursor, std::size_t text_size) : cursor_(cursor), text_size_(text_size) {}

  VariantInstance parse() {
    while (!cursor_.line().empty()) {
      std::string_view rest = cursor_.line();
      const std::size_t end = std::min(rest.find_first_of(": \t"), rest.size());
      const std::string key = to_upper(rest.substr(0, end));
      rest = trim(rest.substr(end));
      if (key == "EOF") break;
      if (cursor_.is_at_numbers())
        cursor_.fail("these numbers are in no section; check DIMENSION, or give VRPLIB or Solomon's text");
      if (key != "COMMENT" && !seen_.insert(key).second) cursor_.fail(key + " comes twice; keep one");
      if (key.ends_with("_SECTION")) {
        read_section(key);
      } else {
        read_key(key, trim(rest.substr(rest.starts_with(':') ? 1 : 0)));
        cursor_.advance();
      }
    }
    finish();
    if (variants_.empty()) return {std::move(instance_)};
    return {std::move(instance_), [variants = std::move(variants_)](Day& day) { variants.apply_to(day); }};
  }

 private:
  void require_one_of(const std::string& key, std::string_view value,
                      const std::vector<std::string>& known) const {
    if (std::ranges::count(known, to_upper(value)) == 0)
      cursor_.fail(
          fmt::format("{} {} is not supported; Atoll reads {}", key, quote(value), fmt::join(known, ", ")));
  }

  void read_key(const std::string& key, std::string_view value) {
    if (key == "NAME") {
      name_ = value;
    } else if (key == "TYPE") {
      std::vector<std::string> known;
      known.reserve(kTypes.size());
      for (const auto& type : kTypes) known.push_back(type.first);
      require_one_of(key, value, known);
      type_ = to_upper(value);
      if (type_ == "CVRP" || type_ == "TSP") instance_.usual_rounding = LegRounding::kNearest;
    } else if (key == "DIMENSION") {
      size_ = cursor_.count(value, key, 2, geo::kMaxPlaces);
      if (size_ * kLeastBytesPerPlace > text_size_)
        cursor_.fail("the file is too short for so many places; correct DIMENSION");
      instance_.stops.resize(size_);
    } else if (key == "CAPACITY") {
      instance_.capacity = cursor_.amount(value, key);
    } else if (key == "VEHICLES") {
      instance_.vehicles = cursor_.count(value, key, 1, geo::kMaxPlaces);
    } else if (key == "SERVICE_TIME") {
      service_ = cursor_.amount(value, key);
    } else if (key == "EDGE_WEIGHT_TYPE") {
      require_one_of(key, value, {"EUC_2D", "EXPLICIT"});
      is_explicit_ = to_upper(value) == "EXPLICIT";
    } else if (key == "EDGE_WEIGHT_FORMAT") {
      require_one_of(key, value, {"FULL_MATRIX", "FUNCTION"});
    } else if (key != "COMMENT" && key != "NODE_COORD_TYPE" && key != "DISPLAY_DATA_TYPE" &&
               !variants_.read_key(cursor_, key, value)) {
      refuse_unknown(key);
    }
  }

  [[noreturn]] void refuse_unknown(const std::string& key) const {
    cursor_.fail(quote(key) + " is not supported; docs/reference/vrp.md lists what Atoll reads of VRPLIB");
  }

  void read_section(const std::string& key) {
    if (size_ == 0) cursor_.fail("DIMENSION must come before " + quote(key));
    std::vector<Stop>& stops = instance_.stops;
    if (key == "NODE_COORD_SECTION" || key == "DISPLAY_DATA_SECTION") {
      points_.resize(size_);
      read_rows("place x y", [&](int place, const Words& words) {
        points_[place] = {cursor_.number(words[1]), cursor_.number(words[2])};
      });
    } else if (key == "DEMAND_SECTION") {
      read_rows("place demand", [&](int place, const Words& words) {
        stops[place].demand = cursor_.amount(words[1], "the demand");
      });
    } else if (key == "TIME_WINDOW_SECTION") {
      read_rows("place opens closes", [&](int place, const Words& words) {
        cursor_.read_window(words[1], words[2], stops[place]);
      });
    } else if (key == "SERVICE_TIME_SECTION") {
      read_rows("place time", [&](int place, const Words& words) {
        stops[place].service = cursor_.amount(words[1], "the service time");
      });
    } else if (key == "EDGE_WEIGHT_SECTION") {
      read_matrix();
    } else if (key == "DEPOT_SECTION") {
      variants_.read_depots(cursor_, size_);
    } else if (!variants_.read_section(cursor_, key, size_, instance_.vehicles.value_or(0))) {
      refuse_unknown(key);
    }
  }

  using Words = Cursor::Words;

  void read_rows(std::string_view layout, const std::function<void(int place, const Words&)>& read) {
    cursor_.read_rows("place", size_, layout, read);
  }

  void read_matrix() {
    if (size_ > geo::kMaxMatrixPlaces)
      cursor_.fail(fmt::format("a matrix is limited to {} places; give coordinates", geo::kMaxMatrixPlaces));
    for (cursor_.advance(); cursor_.is_at_numbers(); cursor_.advance()) {
      for (std::string_view rest = cursor_.line(); !trim(rest).empty();)
        matrix_.push_back(cursor_.amount(take_word(rest), "a distance"));
    }
    const std::size_t size = size_;
    if (matrix_.size() != size * size)
      cursor_.fail(fmt::format("the matrix ends after {} numbers, and {} places need {}", matrix_.size(),
                               size, size * size));
  }

  void require(const std::string& key) const {
    if (!seen_.contains(key))
      cursor_.fail(fmt::format("there is no {}; add it, and check that the file is whole", key));
  }

  void finish() {
    for (const char* const key : {"DIMENSION", "EDGE_WEIGHT_TYPE"}) require(key);
    const std::string& section = kTypes.at(type_);
    if (!section.empty() || seen_.contains("DEMAND_SECTION")) {
      if (!seen_.contains("CAPACITY_SECTION")) require("CAPACITY");
      require("DEMAND_SECTION");
    }
    if (!section.empty()) require(section + "_SECTION");
    if (type_.ends_with("TWR")) require("RELEASE_TIME_SECTION");
    require(is_explicit_ ? "EDGE_WEIGHT_SECTION" : "NODE_COORD_SECTION");
    if (type_.find("TW") != std::string::npos) require("TIME_WINDOW_SECTION");
    if (!is_explicit_ && (!matrix_.empty() || seen_.contains("DISPLAY_DATA_SECTION")))
      cursor_.fail("a matrix and display data go with EDGE_WEIGHT_TYPE EXPLICIT; set that, or remove them");
    if (!seen_.contains("SERVICE_TIME_SECTION")) {
      for (Stop& stop : instance_.stops) stop.service = service_;
    }
    instance_.places =
        is_explicit_ ? geo::places_from_matrix(size_, std::move(matrix_)) : geo::places_from_points(points_);
    instance_.places.shown = std::move(points_);
    instance_.places.name = name_;
  }

  Cursor& cursor_;
  std::size_t text_size_;
  VrplibVariants variants_;
  std::set<std::string> seen_;
  Instance instance_;
  std::string name_;
  int size_ = 0;
  double service_ = 0;
  bool is_explicit_ = false;
  std::string type_ = "VRP";
  std::vector<geo::Point> points_;
  std::vector<double> matrix_;
};

}  // namespace

VariantInstance parse_vrplib(Cursor& cursor, std::size_t text_size) {
  return VrplibParser(cursor, text_size).parse();
}

}  // namespace Atoll::vrp
