#include "formats/tiles/grid.h"

#include <fmt/core.h>

#include "core/polygon_2d.h"
#include "formats/tiles/side_scene.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"
#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

// Deadly ground is low, so that the body can jump over it and walk close beside it.
constexpr double deadly_height_m = 0.05;
constexpr double touched_height_m = 1;
constexpr double largest_point_target = 1.25;  // cells
// A crate that is as deep as a side view would stick between its front and its back.
constexpr double crate_play_m = 0.02;
constexpr double triangles_a_corner = 4;

// The border has no thickness, so that the level's bounds are the map's.
Shape border_of(const CellMask& gaps, double height) {
  Shape border;
  const Outline2d corners = footprint_corners(box_over(gaps.area()));
  for_each_side(corners, [&](const Vec3& from, const Vec3& to) {
    const Vec3 along = normalized(to - from);
    const auto count = static_cast<int>(distance(from, to));
    const auto is_open = [&](int at) {
      const Vec3 inside = from + along * (at + 0.5) + left_of(along) / 2;
      return at < count && !gaps.has(static_cast<int>(std::floor(inside.x)), static_cast<int>(std::floor(inside.z)));
    };
    for (int at = 0; at < count; ++at) {
      const int first = at;
      while (is_open(at)) ++at;
      if (at > first) add_upright_face(border, from + along * at, from + along * first, 0, height);
    }
  });
  return border;
}

Shape horizontal_quad(const CellRect& area, double height) {
  Outline2d corners = footprint_corners(box_over(area));
  for (Vec3& corner : corners) corner.y = height;
  Shape quad;
  add_face(quad, corners);
  return quad;
}

std::vector<Outline2d> convex_pieces_of(const Outline2d& outline) {
  if (signed_area_xz(outline) == 0) return {};
  if (is_closed_and_convex(extrude_outline(outline, 0, 1))) return {outline};
  Shape face;
  add_face(face, outline);
  std::vector<Outline2d> pieces;
  for (const auto& [a, b, c] : face.triangles) pieces.push_back({face.vertices[a], face.vertices[b], face.vertices[c]});
  return pieces;
}

// The damage of hurt volumes adds up, so the pieces of one are the children of one node.
void add_volumes(Scene& scene, const GridEntity& thing, double low, double high) {
  SceneNode model = thing.node;
  if (thing.node.extras.damage && read_name(role_or_name_of(thing.node), {}).hurts) {
    model = {.parent = static_cast<int>(scene.nodes.size())};
    scene.nodes.push_back(thing.node);
  }
  for (const Outline2d& outline : thing.outlines) {
    for (const Outline2d& piece : convex_pieces_of(outline)) {
      // A sliver would be taken for a solid.
      if (Shape shape = extrude_outline(piece, low, high); is_closed_and_convex(shape))
        scene.nodes.emplace_back(model).parts.push_back({std::move(shape)});
    }
  }
}

// From the side, a goal such as a flagpole is touched anywhere. One of about a cell is touched at its middle.
bool is_large_target(const GridEntity& thing, const NameMeaning& meaning) {
  if (!meaning.marker || thing.outlines.empty()) return false;
  const MarkerKind kind = meaning.marker->kind;
  const Vec3 size = bounds_of(extrude_outline(thing.outlines.front(), 0, 1)).size();
  return (kind == MarkerKind::Goal || kind == MarkerKind::Key || kind == MarkerKind::Item) &&
         std::max(size.x, size.z) > largest_point_target;
}

void add_entity(Scene& scene, const GridEntity& thing, const GridForm& form) {
  const auto [low, high] = extrusion_of(form);
  const bool is_side = form.is_side_view();
  const NameMeaning meaning = read_name(role_or_name_of(thing.node), {});
  if ((meaning.volume || meaning.hurts) && !thing.is_solid) {
    const double deadly_height = deadly_height_m / form.cell_size;
    const bool is_low = !is_side && (meaning.volume == VolumeKind::Kill || meaning.hurts);
    return add_volumes(scene, thing, is_side ? low : -deadly_height, is_low ? deadly_height : high);
  }
  SceneNode& node = scene.nodes.emplace_back(thing.node);
  if (thing.is_in_wall || (is_side && is_large_target(thing, meaning))) {
    // Its collider, if any, is among the walls. This mesh only gives the marker an outline.
    node.is_hidden = true;
    node.extras.solid = false;
    const double top = is_side ? high / 2 : touched_height_m / form.cell_size;
    for (const Outline2d& outline : thing.outlines)
      node.parts.push_back({extrude_outline(outline, low / 2, top), wall_material});
    std::erase_if(node.parts, [](const ScenePart& part) { return part.shape.triangles.empty(); });
    return;
  }
  const bool is_door = thing.may_be_door || (meaning.marker && meaning.marker->kind == MarkerKind::Door);
  if (!is_door && !thing.is_solid && !meaning.is_pushable) return;
  const double play = is_side && meaning.is_pushable ? crate_play_m / form.cell_size : 0;
  Shape solid;
  for (const Outline2d& outline : thing.outlines) append(solid, extrude_outline(outline, low + play, high - play));
  if (!solid.triangles.empty())
    node.parts.push_back({std::move(solid), meaning.is_one_way && is_side ? board_material : wall_material});
}

void add_one_way(Scene& scene, const Outline2d& outline, const GridForm& form) {
  const auto [low, high] = extrusion_of(form);
  Shape board = extrude_outline(outline, low, high);
  const CellRect cells = cells_under(bounds_of(board));
  add_part(scene, fmt::format("oneway_{}_{}", cells.column, cells.row), "", std::move(board), board_material);
}

}  // namespace

void add_part(Scene& scene, const std::string& name, const std::string& category, Shape shape, int material) {
  if (shape.triangles.empty()) return;
  SceneNode& node = scene.nodes.emplace_back(SceneNode{.name = name});
  node.extras.category = category;
  node.parts.push_back({std::move(shape), material});
}

std::pair<double, double> extrusion_of(const GridForm& form) {
  if (form.is_side_view()) return {-half_depth_of(form), half_depth_of(form)};
  return {0, form.wall_height / form.cell_size};
}

void Grid::add_obstacle(Outline2d outline) {
  require_within(outline_limit, static_cast<double>(outline.size()));
  Box bounds;
  for (const Vec3& point : outline) bounds.add(point);
  const CellRect cells = cells_under(bounds);
  const double area = std::abs(signed_area_xz(outline));
  if (area > 0 && outline.size() == 4 && area == static_cast<double>(cells.columns) * cells.rows) {
    walls.fill(cells);
  } else {
    obstacles.push_back(std::move(outline));
  }
}

Shape extrude_walls(const Grid& grid, const GridForm& form) {
  double triangles = estimate_extruded_triangles(grid.walls);
  for (const auto* outlines : {&grid.obstacles, &grid.fences}) {
    for (const Outline2d& outline : *outlines) triangles += triangles_a_corner * static_cast<double>(outline.size());
  }
  require_within(triangle_limit, triangles);

  const auto [low, high] = extrusion_of(form);
  Shape walls = extrude_cells(grid.walls, low, high);
  for (const Outline2d& outline : grid.obstacles) append(walls, extrude_outline(outline, low, high));
  for (const std::vector<Vec3>& line : grid.fences) append(walls, extrude_polyline(line, low, high));
  return walls;
}

void add_guessed_walls(Scene& scene, const std::string& name, Shape walls, const std::string& why,
                       const std::string& advice) {
  if (walls.triangles.empty()) return;
  add_part(scene, name, "wall", std::move(walls), wall_material);
  // Its name is the user's, and may be that of a marker.
  scene.nodes.back().extras.role = "geometry";
  scene.nodes.back().why_maybe_passable = why;
  scene.nodes.back().how_to_settle = advice;
}

Scene extrude_grid(const Grid& grid, const GridForm& form) {
  Scene scene =
      (form.is_side_view() ? side_scene_around : scene_around_walls)(extrude_walls(grid, form), grid.walls, form);
  require_within(instance_limit, static_cast<double>(grid.one_ways.size()));
  for (const Outline2d& outline : grid.one_ways) add_one_way(scene, outline, form);
  for (const GridEntity& thing : grid.things) add_entity(scene, thing, form);
  scene.merged_objects = grid.named_walls;
  for (MergedObject& object : scene.merged_objects)
    std::tie(object.bounds.min.y, object.bounds.max.y) = extrusion_of(form);
  return scene;
}

Scene scene_around_walls(Shape walls, const CellMask& border_gaps, const GridForm& form) {
  const double height = form.wall_height / form.cell_size;
  Scene scene{.materials = {{"floor", {0.55, 0.52, 0.46, 1}}, {"wall", {0.3, 0.32, 0.36, 1}}},
              .frame = Frame{.scale = form.cell_size, .cell_size = form.cell_size}};
  add_part(scene, "floor", "floor", horizontal_quad(border_gaps.area(), 0), floor_material);
  add_part(scene, "walls", "wall", std::move(walls), wall_material);
  if (form.border) add_part(scene, "border", "wall", border_of(border_gaps, height), wall_material);
  if (form.ceiling) {
    Shape ceiling = horizontal_quad(border_gaps.area(), height);
    flip_winding(ceiling);
    add_part(scene, "ceiling", "ceiling", std::move(ceiling), wall_material);
  }
  return scene;
}

}  // namespace levelproof
