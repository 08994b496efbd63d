// Splits floors into rooms, by how wide they are.
//
// A room is all that a disc sweeps as it moves about freely, when it is half as wide as the widest that fits there. So
// it ends at an opening that is much narrower than itself, even one that leads into a tunnel with no narrowing. What
// is left over is split again in the same way, and scraps such as corners and thresholds go to a neighbour.
#pragma once

#include "sim/rooms/floor_grid.h"

namespace levelproof {

struct FloorRegions {
  std::vector<int> of_cell;
  std::vector<double> widths;                 // m, of the widest disc that fits in each
  std::vector<std::vector<FloorEdge>> posts;  // the borders of columns and props, which split no room
};

// Whether the border runs around a post: a small hole in the floor, as a column or a prop makes.
[[nodiscard]] bool is_post(const FloorGrid& grid, const std::vector<Vec3>& border);

[[nodiscard]] FloorRegions find_regions(const FloorGrid& grid);

}  // namespace levelproof
