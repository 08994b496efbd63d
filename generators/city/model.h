// A Model holds the meshes of one building, prop or marker of the city, and the ground that it occupies.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "level/level.h"

namespace levelproof::city {

enum class MaterialKind : std::uint8_t {
  Asphalt,
  Pavement,
  Grass,
  Tiles,
  Gravel,
  Brick,
  Stucco,
  Offices,
  Stone,
  Metal,
  Concrete,
  Plaster,
  FlatRoof,
  TiledRoof,
  Wood,
  Paint,
  Rust,
  Glass,
  Hedge,
  Leaves,
  Red,
  Blue,
  Item,
};

// A standing body sees over low cover, a crouching one hides behind it, and neither jumps onto it.
inline constexpr double low_cover_m = 1.2;
// No prop is high enough to be a step onto a wall of this height.
inline constexpr double high_wall_m = 4;
inline constexpr double wall_thickness_m = 0.3;

// A rectangle in the XZ plane. North is -z.
struct Plot {
  double west = 0;
  double north = 0;
  double east = 0;
  double south = 0;

  [[nodiscard]] static Plot around(double x, double z, double width, double depth) {
    return {x - width / 2, z - depth / 2, x + width / 2, z + depth / 2};
  }
  [[nodiscard]] double width() const { return east - west; }
  [[nodiscard]] double depth() const { return south - north; }
  [[nodiscard]] Vec3 centre() const { return {(west + east) / 2, 0, (north + south) / 2}; }
  [[nodiscard]] Plot grown(double margin) const {
    return {west - margin, north - margin, east + margin, south + margin};
  }
  [[nodiscard]] bool overlaps(const Plot& other) const {
    return west < other.east && other.west < east && north < other.south && other.north < south;
  }
  // Counter-clockwise from above, starting in the south-west.
  [[nodiscard]] std::vector<Vec3> ring(double height) const {
    return {{west, height, south}, {east, height, south}, {east, height, north}, {west, height, north}};
  }
};

// Where a model stands. Its front, which is +z as it is built, faces south, east, north or west.
struct Placement {
  Vec3 origin{};
  int quarter_turns = 0;

  [[nodiscard]] Vec3 of(Vec3 point) const;
  [[nodiscard]] Plot of(const Plot& plot) const;
};

struct Model {
  std::map<MaterialKind, Shape> parts{};
  std::vector<Plot> claims{};  // no other solid may come near these
  std::vector<Plot> walls{};   // the claims that are walled all round, so that another wall can end on them
  std::vector<Vec3> nooks{};   // places indoors for an item

  void add_box(MaterialKind material, const Plot& plot, double bottom, double top);
  // Adds a box with a different material on top.
  void add_block(MaterialKind sides, MaterialKind lid, const Plot& plot, double bottom, double top);
  // A roof from `eaves` to a `ridge` that may be a smaller rectangle, a line or a point. Upright faces are `gables`.
  void add_roof(MaterialKind slopes, MaterialKind gables, const Plot& eaves, const Plot& ridge, double bottom,
                double top);
  void add_shape(MaterialKind material, const Shape& shape);

  [[nodiscard]] Box bounds() const;
  [[nodiscard]] Model placed(const Placement& placement) const;
};

}  // namespace levelproof::city
