// Cuts space into cells that hold about equally many of a sample's points. The cuts are a k-d tree in a
// randomly rotated frame, so that one pass's borders lie inside the next one's cells.
#pragma once

#include <span>
#include <vector>

#include "geo/kd_tree.hpp"
#include "kernels/common/random.hpp"

namespace Atoll::tsp {

class Cells {
 public:
  // With a sample this large, the cells' sizes vary by about an eighth.
  static constexpr int kSamplesPerCell = 64;

  // A plane is rotated within itself.
  Cells(std::vector<geo::Position> sample, int count, bool is_plane, Random random);

  // From 0 to count - 1.
  int cell_of(const geo::Position& point) const;

 private:
  // Divides a range of cells. It is stored at the first cell of its upper part, which no other cut begins.
  struct Cut {
    int axis = 0;
    double threshold = 0;
    int lower = 0;  // the next cut on each side, or the complement of the cell that is left
    int upper = 0;
  };

  geo::Position rotated(const geo::Position& point) const;
  // Returns the first cut among these cells, as Cut::lower would name it.
  int divide(std::span<geo::Position> points, int first_cell, int cells, Random& random);

  std::array<geo::Position, 3> frame_{};
  std::vector<Cut> cuts_;
  int root_;
};

}  // namespace Atoll::tsp
