#include "sim/rooms/floor_grid.h"

#include <Recast.h>

#include <cassert>

#include "core/disjoint_sets.h"

namespace levelproof {
namespace {

constexpr double cell_size_in_radii = 0.8;
constexpr double max_columns = 16e6;
constexpr double max_floor_cells = 2e6;
constexpr double max_layers = 8000;  // Recast has 13 bits for a height
// An opening that is too low for the body still joins two rooms.
constexpr double headroom_share = 0.6;
constexpr double min_floor_m2 = 4;
constexpr double min_width_m = 1;
constexpr double max_roof_share = 0.3;
constexpr double marker_height_m = 2;
constexpr double height_band_m = 8;
constexpr unsigned char faces_down = 1;
constexpr unsigned char faces_up = 2;

struct Voxels {
  FloorGrid grid;
  std::vector<bool> is_face_up;
  std::vector<int> below;  // the cell under each, or -1
};

// The solid triangles other than doors. Recast walks up a column to add to it, so the highest band comes first.
struct Solids {
  struct Face {
    const Shape* shape;
    std::uint32_t index;
    unsigned char area;  // as Recast marks it
  };

  std::map<double, std::vector<Face>, std::greater<>> by_band;
  double floor_area = 0;  // m^2
};

Solids solids_of(const Level& level, const Footing& footing) {
  Solids solids;
  const WorldState open = all_doors_open(level);
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.surface.stops_bodies || open.is_open(mesh.door)) continue;
    const std::vector<Vec3>& at = mesh.shape.vertices;
    for (std::uint32_t index = 0; index < mesh.shape.triangles.size(); ++index) {
      const auto& [a, b, c] = mesh.shape.triangles[index];
      const Vec3 across = cross(at[b] - at[a], at[c] - at[a]);
      const double twice_area = length(across);
      if (twice_area == 0) continue;
      const bool is_floor = footing.is_firm(std::abs(across.y) / twice_area);
      solids.floor_area += is_floor ? twice_area / 2 : 0;
      const unsigned char area = !is_floor ? RC_NULL_AREA : across.y > 0 ? faces_up : faces_down;
      solids.by_band[std::round(std::min({at[a].y, at[b].y, at[c].y}) / height_band_m)].push_back(
          {&mesh.shape, index, area});
    }
  }
  return solids;
}

void rasterize(rcContext& context, const Solids& solids, const Vec3& origin, rcHeightfield& field) {
  for (const auto& [band, faces] : solids.by_band) {
    for (const Solids::Face& face : faces) {
      const auto corner = [&](int at) {
        return to_floats(face.shape->vertices[face.shape->triangles[face.index][at]] - origin);
      };
      if (!rcRasterizeTriangle(&context, corner(0).data(), corner(1).data(), corner(2).data(), face.area, field, 1))
        throw std::bad_alloc();
    }
  }
}

// The first open stretch over a span in the next column that a body could step into.
int step_into(const Voxels& voxels, const FloorCell& from, int first, int end, double climb, double headroom) {
  const std::vector<FloorCell>& cells = voxels.grid.cells;
  const auto is_under = [&](const FloorCell& to) { return from.centre.y - to.centre.y > climb; };
  const auto lowest = std::partition_point(cells.begin() + first, cells.begin() + end, is_under);
  for (auto index = static_cast<int>(lowest - cells.begin()); index < end; ++index) {
    const FloorCell& to = cells[index];
    if (to.centre.y - from.centre.y > climb) break;
    if (std::min(to.ceiling, from.ceiling) - std::max(to.centre.y, from.centre.y) >= headroom) return index;
  }
  return -1;
}

// Recast's own compact field links one way only where two spans compete, and borders need both ways.
Voxels read_spans(const rcHeightfield& field, const Vec3& origin, const Body& body) {
  Voxels voxels{{field.cs}, {}, {}};
  std::vector<FloorCell>& cells = voxels.grid.cells;
  const double headroom = headroom_share * body.height;
  const double climb = std::max(body.step, field.cs * std::tan(radians(body.max_slope))) + 2 * field.ch;
  std::vector<int> firsts;
  firsts.reserve(static_cast<std::size_t>(field.width) * field.height);
  cells.reserve(firsts.capacity());
  for (int column = 0; column < field.width * field.height; ++column) {
    firsts.push_back(static_cast<int>(cells.size()));
    const int x = column % field.width;
    const int z = column / field.width;
    for (const rcSpan* span = field.spans[column]; span != nullptr; span = span->next) {
      FloorCell cell{origin + Vec3{(x + 0.5) * field.cs, (span->smax - 0.5) * field.ch, (z + 0.5) * field.cs},
                     span->next == nullptr ? infinity : origin.y + (span->next->smin + 0.5) * field.ch,
                     {-1, -1, -1, -1}};
      if (span->area == RC_NULL_AREA || cell.ceiling - cell.centre.y < headroom) continue;
      const auto index = static_cast<int>(cells.size());
      for (const auto& [side, other] : {std::pair{0, x > 0 ? column - 1 : -1}, {3, column - field.width}}) {
        const int next = other < 0 ? -1 : step_into(voxels, cell, firsts[other], firsts[other + 1], climb, headroom);
        if (next < 0 || cells[next].next[(side + 2) % 4] >= 0) continue;
        cell.next[side] = next;
        cells[next].next[(side + 2) % 4] = index;
      }
      voxels.below.push_back(index > firsts.back() ? index - 1 : -1);
      voxels.is_face_up.push_back(span->area == faces_up);
      cells.push_back(cell);
    }
  }
  return voxels;
}

Voxels voxelize(const Level& level, const World& world, const Body& body) {
  Solids solids = solids_of(level, Footing(body));
  if (solids.by_band.empty()) return {};
  const Vec3 size = world.bounds().size();
  const double cell = std::max({cell_size_in_radii * body.radius, std::sqrt(size.x * size.z / max_columns),
                                std::max(size.x, size.z) / max_layers, std::sqrt(solids.floor_area / max_floor_cells)});
  const double layer = std::max(cell / 5, size.y / max_layers);
  // The odd margin keeps walls off the lines between cells.
  const Box bounds = world.bounds().grown({1.37 * cell, 2.5 * layer, 1.41 * cell});
  rcContext context(false);
  const std::unique_ptr<rcHeightfield, decltype(&rcFreeHeightField)> field(rcAllocHeightfield(), rcFreeHeightField);
  if (!field ||
      !rcCreateHeightfield(&context, *field, static_cast<int>(bounds.size().x / cell) + 1,
                           static_cast<int>(bounds.size().z / cell) + 1, to_floats({}).data(),
                           to_floats(bounds.size()).data(), static_cast<float>(cell), static_cast<float>(layer)))
    throw std::bad_alloc();
  rasterize(context, std::exchange(solids, {}), bounds.min, *field);
  return read_spans(*field, bounds.min, body);
}

// A connected floor.
struct Island {
  int cells = 0;
  int face_up = 0;
  int rim = 0;                   // edges
  std::map<int, int> sheltered;  // the cells under the sky that lie over another island, by that island
  bool has_marker = false;
  bool is_floor = false;
};

std::map<int, Island> islands_of(const Voxels& voxels, const DisjointSets& sets, const Level& level) {
  const double size = voxels.grid.cell_size;
  std::multimap<std::pair<long, long>, Vec3> markers;
  const auto key_of = [&](const Vec3& point) {
    return std::pair{std::lround(point.x / size), std::lround(point.z / size)};
  };
  for (const Marker& marker : level.markers) markers.emplace(key_of(marker.position), marker.position);
  std::map<int, Island> islands;
  for (int index = 0; index < std::ssize(voxels.grid.cells); ++index) {
    const FloorCell& cell = voxels.grid.cells[index];
    Island& island = islands[sets.find(index)];
    ++island.cells;
    island.face_up += voxels.is_face_up[index] ? 1 : 0;
    island.rim += static_cast<int>(std::ranges::count(cell.next, -1));
    if (cell.ceiling == infinity && voxels.below[index] >= 0) ++island.sheltered[sets.find(voxels.below[index])];
    for (auto [marker, last] = markers.equal_range(key_of(cell.centre)); marker != last; ++marker)
      island.has_marker =
          island.has_marker || (marker->second.y > cell.centre.y - size &&
                                marker->second.y < std::min(cell.ceiling, cell.centre.y + marker_height_m));
  }
  return islands;
}

// Floors face up, unless those that the markers stand on say otherwise.
void mark_floors(std::map<int, Island>& islands, const FloorGrid& grid, const Level& level, const World& world) {
  int marked_up_excess = 0;
  for (const auto& [leader, island] : islands)
    marked_up_excess += island.has_marker ? 2 * island.face_up - island.cells : 0;
  const WorldState open = all_doors_open(level);
  for (auto& [leader, island] : islands) {
    const double area = island.cells * square(grid.cell_size);
    const Vec3 air = grid.cells[leader].centre + up(2 * grid.cell_size);
    island.is_floor = area >= min_floor_m2 &&
                      2 * area / (island.rim * grid.cell_size) >= (island.has_marker ? 0 : min_width_m) &&
                      (island.has_marker || (2 * island.face_up >= island.cells) == (marked_up_excess >= 0)) &&
                      !world.inside_solid(air, open) && !world.inside_kill_volume(air);
  }
  std::vector<int> roofs;
  for (const auto& [leader, island] : islands) {
    int over_floor = 0;
    for (const auto& [under, count] : island.sheltered)
      over_floor += under != leader && islands.at(under).is_floor ? count : 0;
    if (!island.has_marker && over_floor > max_roof_share * island.cells) roofs.push_back(leader);
  }
  for (const int roof : roofs) islands.at(roof).is_floor = false;
}

}  // namespace

FloorGrid scan_floors(const Level& level, const World& world, const Body& body) {
  Voxels voxels = voxelize(level, world, body);
  std::vector<FloorCell>& cells = voxels.grid.cells;
  assert(voxels.below.size() == cells.size() && voxels.is_face_up.size() == cells.size());
  DisjointSets sets(static_cast<int>(cells.size()));
  for (int index = 0; index < std::ssize(cells); ++index) {
    for (const int next : cells[index].next) {
      if (next >= 0) sets.join(index, next);
    }
  }
  std::map<int, Island> islands = islands_of(voxels, sets, level);
  mark_floors(islands, voxels.grid, level, world);

  std::vector<int> kept_as(cells.size(), -1);
  int kept = 0;
  for (int index = 0; index < std::ssize(cells); ++index) {
    if (!islands.at(sets.find(index)).is_floor) continue;
    kept_as[index] = kept;
    cells[kept++] = cells[index];
  }
  cells.resize(kept);
  for (FloorCell& cell : cells) {
    for (int& next : cell.next) next = next < 0 ? -1 : kept_as[next];
  }
  return std::move(voxels.grid);
}

// Wall following: at a border edge it turns in one direction, and across an open side in the other.
std::vector<std::vector<FloorEdge>> FloorGrid::borders(const std::function<bool(int, int)>& are_together) const {
  constexpr std::array<Vec3, 4> starts{{{-0.5, 0, -0.5}, {-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}}};
  const auto is_edge = [&](int cell, int side) {
    return cells[cell].next[side] < 0 || !are_together(cell, cells[cell].next[side]);
  };
  std::vector<std::vector<FloorEdge>> found;
  std::vector<bool> is_walked(4 * cells.size());
  for (int first = 0; first < std::ssize(is_walked); ++first) {
    int cell = first / 4;
    int side = first % 4;
    if (is_walked[first] || !is_edge(cell, side)) continue;
    std::vector<FloorEdge>& border = found.emplace_back();
    while (!is_walked[4 * cell + side]) {
      is_walked[4 * cell + side] = true;
      if (is_edge(cell, side)) {
        border.push_back({cell, cells[cell].next[side], cells[cell].centre + starts.at(side) * cell_size});
        side = (side + 1) % 4;
      } else {
        assert(cells[cells[cell].next[side]].next[(side + 2) % 4] == cell);
        cell = cells[cell].next[side];
        side = (side + 3) % 4;
      }
    }
  }
  return found;
}

std::vector<Vec3> corners_of(const std::vector<FloorEdge>& border) {
  std::vector<Vec3> corners;
  corners.reserve(border.size());
  for (const FloorEdge& edge : border) corners.push_back(edge.start);
  return corners;
}

}  // namespace levelproof
