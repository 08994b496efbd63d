// Builds a floor, walls and a roof round the open cells, by marching squares.
#include "generators/recipes/stage.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

// Each mesh covers this many cells each way, so that a renderer can cull it.
constexpr int block_cells = 16;

struct CaveShapes {
  Shape floor;
  Shape walls;
};

// The square lies between the middles of four cells. Open corners that follow each other make one piece of floor, so
// two that meet only at a point stay apart.
void add_square(const Draft& draft, int column, int row, const StageSettings& settings, CaveShapes& shapes) {
  constexpr std::array<std::pair<int, int>, 4> offsets{{{-1, -1}, {-1, 0}, {0, 0}, {0, -1}}};
  const auto is_open = [&](int i) {
    return draft.is_open(draft.cell_at(column + offsets.at(i % 4).first, row + offsets.at(i % 4).second));
  };
  const auto corner = [&](int i) {
    return Vec3{column + offsets.at(i % 4).first + 0.5, 0, row + offsets.at(i % 4).second + 0.5} * draft.cell_size;
  };
  for (int before = 0; before < 4; ++before) {
    if (is_open(before) || !is_open(before + 1)) continue;
    std::vector<Vec3> piece{lerp(corner(before), corner(before + 1), 0.5)};
    int at = before + 1;
    for (; is_open(at); ++at) piece.push_back(corner(at));
    const std::size_t wall_start = piece.size();
    piece.push_back(lerp(corner(at - 1), corner(at), 0.5));
    if (settings.is("corners", "square") && at - before != 3) piece.push_back(lerp(corner(0), corner(2), 0.5));
    add_face(shapes.floor, piece);
    for (std::size_t i = wall_start; i < piece.size(); ++i)
      add_upright_face(shapes.walls, piece[(i + 1) % piece.size()], piece[i], 0, settings.number("height"));
  }
}

CaveShapes shapes_in(const Draft& draft, const CellRect& block, const StageSettings& settings) {
  CaveShapes shapes;
  CellMask whole(block);
  for (int row = block.row; row < block.end_row(); ++row) {
    for (int column = block.column; column < block.end_column(); ++column) {
      const auto is_open = [&](int left, int upper) {
        return draft.is_open(draft.cell_at(column - left, row - upper));
      };
      whole.set(column, row, is_open(0, 0) && is_open(0, 1) && is_open(1, 0) && is_open(1, 1));
      add_square(draft, column, row, settings, shapes);
    }
  }
  for (const CellRect& part : rectangles_of(whole)) {
    std::vector<Vec3> corners = footprint_corners(box_over(part));
    for (Vec3& corner : corners) corner = (corner - Vec3{0.5, 0, 0.5}) * draft.cell_size;
    add_face(shapes.floor, corners);
  }
  return shapes;
}

void build_cave(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  draft.require_grid();
  for (int row = 0; row <= draft.rows; row += block_cells) {
    for (int column = 0; column <= draft.columns; column += block_cells) {
      auto [floor, walls] = shapes_in(draft, {column, row, block_cells, block_cells}, settings);
      if (floor.triangles.empty()) continue;
      draft.add_mesh(draft.numbered("floor"), "floor", floor, MaterialKind::Earth);
      draft.add_mesh(draft.numbered("walls"), "wall", std::move(walls), MaterialKind::Rock);
      for (Vec3& vertex : floor.vertices) vertex.y = settings.number("height");
      flip_winding(floor);
      if (settings.is("roof", "on"))
        draft.add_mesh(draft.numbered("ceiling"), "ceiling", std::move(floor), MaterialKind::Rock);
    }
  }
}

}  // namespace

StageKind rock_walls_stage() {
  return {"rock_walls",
          "builds a level floor, walls and a roof round the open cells",
          {number_parameter("height", 3, 1, 100, "metres"),
           choice_parameter("corners", {"cut", "square"}, "whether the walls cut across the corners of cells"),
           choice_parameter("roof", {"on", "off"}, "whether there is one")},
          build_cave};
}

}  // namespace levelproof::stages
