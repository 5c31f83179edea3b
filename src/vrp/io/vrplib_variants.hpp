// What VRPLIB's variants add to an instance, in PyVRP's dialect: depots, unlike vehicles, prizes, collections
// and reloads.
#pragma once

#include <map>

#include "vrp/io/formats.hpp"

namespace Atoll::vrp {

class VrplibVariants {
 public:
  // These return false for a name that is none of theirs. `vehicles` is 0 if their number is not yet known.
  bool read_key(const Cursor& cursor, const std::string& key, std::string_view value);
  bool read_section(Cursor& cursor, const std::string& key, int places, int vehicles);
  void read_depots(Cursor& cursor, int places);

  // Of what has been read.
  bool empty() const { return depots_ == 1 && usual_.empty() && by_place_.empty() && by_vehicle_.empty(); }

  // Changes the day of the plain instance. Throws InputError.
  void apply_to(Day& day) const;

 private:
  double value_of(const std::string& name, std::size_t vehicle, double usual) const;
  void apply_to(Day::Vehicle& vehicle, std::size_t index, const Day& day) const;

  int depots_ = 1;
  std::map<std::string, double> usual_;  // for all vehicles
  std::map<std::string, std::vector<double>> by_place_;
  std::map<std::string, std::vector<std::vector<double>>> by_vehicle_;
};

}  // namespace Atoll::vrp
