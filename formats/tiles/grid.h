// Extrudes a 2D grid of walls and markers into a 3D scene. Positions are in cells: the column is x, and the row is z.
#pragma once

#include "formats/tiles/grid_shapes.h"
#include "level/profile/grid_rules.h"
#include "level/scene.h"

namespace levelproof {

using Outline2d = std::vector<Vec3>;

// A marker, or a named object that the profile's name patterns may turn into one.
struct GridEntity {
  SceneNode node;
  std::vector<Outline2d> outlines{};  // extruded if its name or role is that of a door or a volume
  std::string marker_name{};          // the name, class or tag that made it a marker
  bool may_be_door = false;           // its name hints at a locked door, so its outlines are extruded
  bool is_in_wall = false;            // it has a collider, so it is touched at its outlines
};

struct Grid {
  explicit Grid(const CellRect& area) : walls(area) {}

  // An obstacle that covers whole cells is merged into `walls`.
  void add_obstacle(Outline2d outline);

  CellMask walls;
  std::vector<Outline2d> obstacles;       // walls that do not follow the cells
  std::vector<std::vector<Vec3>> fences;  // walls without thickness
  std::vector<GridEntity> things;
  std::vector<MergedObject> named_walls;  // their bounds have no height yet
};

// Only the walls, obstacles and fences.
[[nodiscard]] Shape extrude_walls(const Grid& grid, const GridForm& form);
// Adds walls that may as well be floor. `why` is a clause that says so, and `advice` says how to settle it.
void add_guessed_walls(Scene& scene, const std::string& name, Shape walls, const std::string& why,
                       const std::string& advice);

// The floor lies at height 0. The scene's unit is a cell, and its frame says how large that is.
[[nodiscard]] Scene extrude_grid(const Grid& grid, const GridForm& form);

// The same for walls that are already extruded. The border skips the cells of `border_gaps`, whose walls close it.
[[nodiscard]] Scene scene_around_walls(Shape walls, const CellMask& border_gaps, const GridForm& form);

}  // namespace levelproof
