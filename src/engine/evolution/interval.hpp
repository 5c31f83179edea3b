// The bounds of one real variable, and the map onto them from the unbounded coordinate that CMA-ES searches.
#pragma once

namespace Atoll {

// Coordinates from 0 to 1 span the interval. The map flattens into a parabola at either end and is mirrored
// beyond, so that an optimum on a bound is a smooth optimum of the coordinate.
struct Interval {
  double min = 0;
  double max = 1;
  bool is_logarithmic = false;  // if so, `min` is positive

  // Within the bounds for any coordinate, even one that is not a number.
  double value_at(double coordinate) const;
  // The value must be within the bounds.
  double coordinate_of(double value) const;

  // Of all the coordinates that give the value, the nearest to `near`.
  double coordinate_of(double value, double near) const;

  // The inverse of at_fraction().
  double fraction_of(double value) const;
  // The value that lies this fraction of the way from `min` to `max`, on the interval's scale.
  double at_fraction(double fraction) const;
  bool contains(double value) const { return min <= value && value <= max; }
};

}  // namespace Atoll
