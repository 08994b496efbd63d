// Bakes one tile of a navmesh with Recast, or only the voxels of a small window.
#pragma once

#include <utility>
#include <vector>

#include "level/profile.h"
#include "sim/collision/world.h"
#include "sim/navigation/height_set.h"

namespace levelproof {

using TileKey = std::pair<int, int>;

struct TileLayout {
  static constexpr int cells = 128;
  static constexpr int min_region_cells = 64;

  Vec3 origin;  // of tile (0, 0); Recast works in 32-bit floats, so it gets coordinates relative to this
  double cell_size;
  Body body;
  Heights band{-infinity, infinity};  // tiles leave out the triangles above and below it

  [[nodiscard]] static TileLayout of(const World& world, const Body& body, double cell_size) {
    return {world.bounds().empty() ? Vec3{} : world.bounds().min, cell_size, body};
  }
  [[nodiscard]] double tile_size() const { return cells * cell_size; }
  [[nodiscard]] int radius_cells() const { return static_cast<int>(std::ceil(body.radius / cell_size - 1e-3)); }
  [[nodiscard]] int border_cells() const { return radius_cells() + 3; }
  [[nodiscard]] Vec3 corner_of(double x, double z) const { return origin + Vec3{x, 0, z} * tile_size(); }
  [[nodiscard]] TileKey tile_at(const Vec3& point) const {
    const Vec3 tile = (point - origin) / tile_size();
    return {static_cast<int>(std::floor(tile.x)), static_cast<int>(std::floor(tile.z))};
  }
  // The tile with its border.
  [[nodiscard]] Box bounds_of(int x, int z) const {
    const Vec3 corner = corner_of(x, z);
    const double border = border_cells() * cell_size;
    return {{corner.x - border, band.low, corner.z - border},
            {corner.x + tile_size() + border, band.high, corner.z + tile_size() + border}};
  }
};

// Detour's data for the tile; empty if it has no polygon.
[[nodiscard]] std::vector<unsigned char> bake_tile(const TileLayout& layout, const World& world,
                                                   const WorldState& state, int x, int z);

// Whether the cells that Recast leaves walkable within the box, seen from above, join the two points. Polygons keep
// what the cells join, so a bake then does too. False says nothing, since a way may lead round outside the box.
[[nodiscard]] bool are_joined_within(const TileLayout& layout, const World& world, const WorldState& state,
                                     const Box& box, const Vec3& from, const Vec3& to);

}  // namespace levelproof
