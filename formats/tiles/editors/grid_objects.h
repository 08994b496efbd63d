// Turns the freely placed objects of Tiled and LDtk maps into walls, markers and teleporters.
#pragma once

#include "formats/tiles/grid_painter.h"

namespace levelproof {

// Positions are in cells.
struct GridObject {
  Labels labels{};
  Reading of_layer{};
  Vec3 position{};
  std::vector<Outline2d> outlines{};
  std::vector<std::vector<Vec3>> lines{};
  bool has_collision_shapes = false;  // the outlines are a tile's collision shapes, so by default it is a wall
  std::string id{};
  std::vector<std::string> refers_to{};  // the IDs of other objects
};

// The rule for tiles that are walls because they have collision shapes. Nothing if the profile names the walls.
[[nodiscard]] Reading collision_shape_reading(const GridRules& rules);

[[nodiscard]] Reading reading_of(const GridObject& object, const GridRules& rules);

// The walls of the cells must be painted first.
void paint_objects(const std::vector<GridObject>& objects, GridPainter& painter);

}  // namespace levelproof
