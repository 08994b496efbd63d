// Extrudes a 2D grid of walls and markers into a 3D scene. Positions are in cells: the column is x, and the row is z.
#pragma once

#include "formats/tiles/grid_shapes.h"
#include "level/profile/grid_rules.h"
#include "level/scene.h"

namespace levelproof {

using Outline2d = std::vector<Vec3>;

// The materials of a grid's scene. Doors use that of the walls, since faces of two would z-fight where they overlap.
inline constexpr int floor_material = 0;
inline constexpr int wall_material = 1;
inline constexpr int board_material = 2;  // only in a side view

// A marker, or a named object that the profile's name patterns may turn into one.
struct GridEntity {
  SceneNode node;
  std::vector<Outline2d> outlines{};  // extruded if its name or role is that of a door or a volume
  std::string marker_name{};          // the name, class or tag that made it a marker
  bool may_be_door = false;           // its name hints at a locked door, so its outlines are extruded
  bool is_in_wall = false;            // it has a collider, so it is touched at its outlines
  bool is_solid = false;              // its outlines are a node of their own: a mover, a trigger or the like
};

struct Grid {
  explicit Grid(const CellRect& area) : walls(area) {}

  // An obstacle that covers whole cells is merged into `walls`.
  void add_obstacle(Outline2d outline);

  CellMask walls;
  std::vector<Outline2d> obstacles;       // walls that do not follow the cells
  std::vector<std::vector<Vec3>> fences;  // walls without thickness
  std::vector<Outline2d> one_ways;        // of a side view
  std::vector<GridEntity> things;
  std::vector<MergedObject> named_walls;  // their bounds have no height yet
};

// Adds a node, unless the shape is empty.
void add_part(Scene& scene, const std::string& name, const std::string& category, Shape shape, int material);

// From where to where along y the walls reach, in cells.
[[nodiscard]] std::pair<double, double> extrusion_of(const GridForm& form);
// Only the walls, obstacles and fences.
[[nodiscard]] Shape extrude_walls(const Grid& grid, const GridForm& form);
// Adds walls that may as well be floor. `why` is a clause that says so, and `advice` says how to settle it.
void add_guessed_walls(Scene& scene, const std::string& name, Shape walls, const std::string& why,
                       const std::string& advice);

// The floor, or the plane of a side view, lies at y = 0. The scene's unit is a cell, and its frame says how large that
// is.
[[nodiscard]] Scene extrude_grid(const Grid& grid, const GridForm& form);

// The same for walls that are already extruded. The border skips the cells of `border_gaps`, whose walls close it.
[[nodiscard]] Scene scene_around_walls(Shape walls, const CellMask& border_gaps, const GridForm& form);

}  // namespace levelproof
