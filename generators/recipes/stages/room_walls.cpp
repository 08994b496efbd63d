// Builds thin walls between zones, their floors and ceilings, and the room graph.
#include "core/polygon_2d.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

constexpr std::array floor_materials{MaterialKind::Parquet, MaterialKind::Carpet, MaterialKind::Tiles,
                                     MaterialKind::Earth};

int zone_at(const Draft& draft, int column, int row) {
  const int cell = draft.cell_at(column, row);
  return draft.is_open(cell) ? draft.zone_of[cell] : -1;
}

// Walls are laid out on a finer grid, whose even columns and rows are the lines between the cells.
CellRect fine_area_of(const Draft& draft) { return {0, 0, 2 * draft.columns + 1, 2 * draft.rows + 1}; }

CellMask walls_of(const Draft& draft) {
  CellMask walls(fine_area_of(draft));
  for (int row = 0; row < walls.area().rows; ++row) {
    for (int column = 0; column < walls.area().columns; ++column) {
      const int left = (column + 1) / 2 - 1;
      const int upper = (row + 1) / 2 - 1;
      const auto [low, high] = std::minmax({zone_at(draft, left, upper), zone_at(draft, column / 2, upper),
                                            zone_at(draft, left, row / 2), zone_at(draft, column / 2, row / 2)});
      walls.set(column, row, low != high);
    }
  }
  return walls;
}

CellRect gap_of(const Draft& draft, const Doorway& doorway) {
  const int column = doorway.from % draft.columns + doorway.to % draft.columns + 1;
  const int row = doorway.from / draft.columns + doorway.to / draft.columns + 1;
  const int length = 2 * doorway.cells - 1;
  return column % 2 == 0 ? CellRect{column, row, 1, length} : CellRect{column, row, length, 1};
}

Vec3 in_metres(const Draft& draft, const Vec3& fine, double thickness) {
  const auto along = [&](double line) {
    const double cells = std::floor(line / 2);
    return cells * draft.cell_size + (line - 2 * cells - 0.5) * thickness;
  };
  return snapped({along(fine.x), fine.y, along(fine.z)});
}

// Traces the zone's outline counter-clockwise. It turns left wherever it can, so it keeps to the zone.
std::vector<Vec3> outline_of(const Draft& draft, int zone) {
  const auto first = static_cast<int>(std::ranges::find(draft.zone_of, zone) - draft.zone_of.begin());
  // In whole cells, so that the walk comes back to it exactly.
  const Vec3 start = box_over({first % draft.columns, first / draft.columns, 1, 1}).min;
  const auto has = [&](const Vec3& point) {
    const int cell = draft.cell_at(static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.z)));
    return cell >= 0 && draft.zone_of[cell] == zone;
  };
  std::vector<Vec3> outline{snapped(start * draft.cell_size)};
  Vec3 heading{0, 0, 1};
  for (Vec3 at = start + heading; at != start; at += heading) {
    const Vec3 left = left_of(heading);
    const Vec3 next = !has(at + (heading + left) / 2) ? left : has(at + (heading - left) / 2) ? -left : heading;
    if (next != heading) outline.push_back(snapped(at * draft.cell_size));
    heading = next;
  }
  return outline;
}

void add_floor_and_ceiling(Draft& draft, int zone, const Room& room, MaterialKind material) {
  CellMask cells(draft.zones[zone].bounds);
  for (int cell = 0; cell < draft.cells(); ++cell) {
    if (draft.zone_of[cell] == zone && draft.is_open(cell)) cells.set(cell % draft.columns, cell / draft.columns);
  }
  Shape floor;
  for (const CellRect& part : rectangles_of(cells)) add_face(floor, footprint_corners(box_over(part)));
  for (Vec3& vertex : floor.vertices) vertex = vertex * draft.cell_size;
  Shape ceiling = floor;
  for (Vec3& vertex : ceiling.vertices) vertex.y = room.ceiling.height_at(vertex);
  flip_winding(ceiling);
  for (const int node : {draft.add_mesh(draft.numbered("floor"), "floor", floor, material),
                         draft.add_mesh(draft.numbered("ceiling"), "ceiling", ceiling, MaterialKind::Plaster)})
    draft.scene.nodes[node].extras.room = room.name;
}

// Returns the index of each zone's room, or -1 for one with no open cell.
std::vector<int> add_rooms(Draft& draft, double height, Random& random) {
  std::vector<int> room_of(draft.zones.size(), -1);
  for (int cell = 0; cell < draft.cells(); ++cell) {
    const int zone = draft.zone_of[cell];
    if (!draft.is_open(cell) || zone < 0 || room_of[zone] >= 0) continue;
    const bool is_passage = draft.zones[zone].is_passage;
    room_of[zone] = static_cast<int>(draft.rooms.rooms.size());
    draft.rooms.rooms.push_back({.name = draft.numbered(is_passage ? "corridor" : "room"),
                                 .kind = is_passage ? RoomKind::Tunnel : RoomKind::Chamber,
                                 .outline = outline_of(draft, zone),
                                 .ceiling = Plane::through(up(height), up(-1))});
    add_floor_and_ceiling(draft, zone, draft.rooms.rooms.back(),
                          is_passage ? MaterialKind::Pavement : random.pick(floor_materials));
  }
  return room_of;
}

std::vector<Vec3> opening_of(const Box& gap, bool runs_along_x, double height) {
  const Vec3 half = runs_along_x ? Vec3{gap.size().x / 2, 0, 0} : Vec3{0, 0, gap.size().z / 2};
  const Vec3 from = snapped(gap.centre() - half);
  const Vec3 to = snapped(gap.centre() + half);
  return {from, to, to + up(height), from + up(height)};
}

void build_rooms(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  const double height = snapped(settings.number("height"));
  const double door_height = snapped(std::min(height, settings.number("door_height")));
  const double thickness = settings.number("thickness");
  if (thickness >= draft.cell_size) throw InputError("`thickness` must be less than `cell`");
  const std::vector<int> room_of = add_rooms(draft, height, random);
  if (draft.rooms.rooms.empty()) throw InputError("it needs open rooms, from `partition` or `grow_rooms`");

  CellMask walls = walls_of(draft);
  CellMask lintels(fine_area_of(draft));
  for (const Doorway& doorway : draft.doorways) {
    if (!draft.is_open(doorway.from) || !draft.is_open(doorway.to)) continue;
    const CellRect gap = gap_of(draft, doorway);
    const double top = doorway.is_full_height ? height : door_height;
    walls.fill(gap, false);
    lintels.fill(gap, top < height);
    const Box box{in_metres(draft, box_over(gap).min, thickness), in_metres(draft, box_over(gap).max, thickness)};
    draft.rooms.portals.push_back({.name = draft.numbered("portal"),
                                   .rooms = {room_of[draft.zone_of[doorway.from]], room_of[draft.zone_of[doorway.to]]},
                                   .polygon = opening_of(box, gap.row % 2 == 0, top)});
  }
  const auto build = [&](const char* name, const CellMask& mask, double low) {
    Shape shape = extrude_cells(mask, low, height);
    for (Vec3& vertex : shape.vertices) vertex = in_metres(draft, vertex, thickness);
    draft.add_mesh(draft.numbered(name), "wall", std::move(shape), MaterialKind::Plaster);
  };
  build("walls", walls, 0);
  build("lintels", lintels, door_height);
}

}  // namespace

StageKind room_walls_stage() {
  return {"room_walls",
          "builds the rooms with thin walls, floors and ceilings, and their room graph",
          {number_parameter("height", 3, 1, 50, "metres to the ceiling"),
           number_parameter("door_height", 2.3, 0.5, 50, "metres"),
           number_parameter("thickness", 0.2, 0.02, 2, "metres of a wall")},
          build_rooms};
}

}  // namespace levelproof::stages
