// Rasterises the floors of a level into a multi-layer grid with Recast. Room inference starts from it.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "level/profile.h"
#include "sim/collision/world.h"

namespace levelproof {

struct FloorCell {
  Vec3 centre;              // on the floor
  double ceiling;           // height; infinity under the sky
  std::array<int, 4> next;  // the cell that is one step to -x, +z, +x and -z, or -1
};

// A side of a cell, with the corner at which it begins.
struct FloorEdge {
  int cell;
  int beyond;  // the cell on its other side, or -1
  Vec3 start;
};

struct FloorGrid {
  double cell_size = 0;  // m
  std::vector<FloorCell> cells{};

  // The closed borders between cells that `are_together` and those that are not. A border runs counter-clockwise around
  // its cells, and so clockwise around a hole in them.
  [[nodiscard]] std::vector<std::vector<FloorEdge>> borders(const std::function<bool(int, int)>& are_together) const;
};

// Doors count as open. Roofs, the insides of solids, and scraps such as the tops of walls are left out.
[[nodiscard]] FloorGrid scan_floors(const Level& level, const World& world, const Body& body);

[[nodiscard]] std::vector<Vec3> corners_of(const std::vector<FloorEdge>& border);

}  // namespace levelproof
