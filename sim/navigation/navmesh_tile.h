// Bakes one tile of a navmesh with Recast.
#pragma once

#include <vector>

#include "level/profile.h"
#include "sim/collision/triangle.h"

namespace levelproof {

struct TileLayout {
  static constexpr int cells = 128;

  Vec3 origin;  // of tile (0, 0); Recast works in 32-bit floats, so it gets coordinates relative to this
  double cell_size;
  Body body;

  [[nodiscard]] double tile_size() const { return cells * cell_size; }
  [[nodiscard]] int radius_cells() const { return static_cast<int>(std::ceil(body.radius / cell_size - 1e-3)); }
  [[nodiscard]] int border_cells() const { return radius_cells() + 3; }
  // The tile with its border, at every height.
  [[nodiscard]] Box bounds_of(int x, int z) const {
    const Vec3 corner = origin + Vec3{x * tile_size(), 0, z * tile_size()};
    const double border = border_cells() * cell_size;
    return Box{corner, corner + Vec3{tile_size(), 0, tile_size()}}.grown({border, infinity, border});
  }
};

// Detour's data for the tile; empty if it has no polygon.
[[nodiscard]] std::vector<unsigned char> bake_tile(const TileLayout& layout, int x, int z,
                                                   const std::vector<const Triangle*>& triangles);

}  // namespace levelproof
