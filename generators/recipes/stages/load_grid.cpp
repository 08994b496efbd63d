// Takes the cells, and what stands on them, from a flat map of the user's.
#include "core/polygon_2d.h"
#include "core/text.h"
#include "formats/read_scene.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"

namespace levelproof::stages {
namespace {

constexpr int max_cells = 1024 * 1024;

void fill_under(Draft& draft, const Shape& walls, const Vec3& origin) {
  for (const auto& [a, b, c] : walls.triangles) {
    const std::array corners{walls.vertices[a] - origin, walls.vertices[b] - origin, walls.vertices[c] - origin};
    if (signed_area_xz(corners) <= 0) continue;
    const CellRect cells = cells_under(box_around(corners));
    for (int row = cells.row; row < cells.end_row(); ++row) {
      for (int column = cells.column; column < cells.end_column(); ++column) {
        const Vec3 middle{column + 0.5, 0, row + 0.5};
        bool is_inside = draft.area().has(column, row);
        for_each_side(corners, [&](const Vec3& from, const Vec3& to) { is_inside &= turn_of(from, to, middle) >= 0; });
        if (is_inside) draft.tiles[draft.cell_at(column, row)] = Tile::Solid;
      }
    }
  }
}

// Adds a marker or prop from the map. Its cell stays open, whatever later stages do.
void add_entity(Draft& draft, SceneNode node, const Vec3& origin) {
  const auto placed = [&](const Vec3& point) {
    return snapped(horizontal(point - origin) * draft.cell_size + up(point.y));
  };
  for (ScenePart& part : node.parts) {
    std::ranges::transform(part.shape.vertices, part.shape.vertices.begin(), placed);
    if (part.material >= 0) part.material = material_in(draft.scene, MaterialKind::Planks);
  }
  if (node.origin) {
    const Vec3 at = *node.origin - origin;
    const int cell = draft.cell_at(static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.z)));
    if (draft.is_open(cell)) draft.tiles[cell] = Tile::KeptOpen;
    node.origin = placed(*node.origin);
    draft.take_plots(*node.origin, draft.body.radius);
  }
  draft.scene.nodes.push_back(std::move(node));
  ++draft.given_nodes;
}

void load_grid(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  const std::string& file = settings.text("file");
  if (file.empty()) throw InputError("it needs a file");
  if (!draft.scene.nodes.empty()) throw InputError("it must come before any stage that builds");
  const Scene map = with_error_context(file, [&] { return read_scene(file, {}); });
  if (!map.frame || map.frame->cell_size == 0 || map.nodes.empty() || map.nodes.front().extras.category != "floor")
    throw InputError(file + ": this is no flat map; give a text, CSV, Tiled, LDtk or Moving AI map");
  const Box floor = bounds_of(map.nodes.front().parts.front().shape);
  draft.columns = cells_under(floor).columns;
  draft.rows = cells_under(floor).rows;
  if (static_cast<double>(draft.columns) * draft.rows > max_cells)
    throw InputError(file + ": it has more than " + counted(max_cells, "cell"));
  draft.polygons.reset();
  draft.reset_cells();
  for (const SceneNode& node : map.nodes) {
    if (node.extras.category == "wall") {
      for (const ScenePart& part : node.parts) fill_under(draft, part.shape, floor.min);
    } else if (node.extras.category != "floor" && node.extras.category != "ceiling") {
      add_entity(draft, node, floor.min);
    }
  }
}

}  // namespace

StageKind load_grid_stage() {
  return {"load_grid",
          "takes the cells and markers from a flat map of your own, whose size replaces `size`",
          {file_parameter("file", "a text, CSV, Tiled, LDtk or Moving AI map")},
          load_grid};
}

}  // namespace levelproof::stages
