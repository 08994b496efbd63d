#include "sim/navigation/navmesh_tile.h"

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <cerrno>
#include <numeric>

namespace levelproof {
namespace {

// The settings of Recast's own demo, with finer heights.
constexpr float cell_height_m = 0.1F;
constexpr int merged_region_cells = 400;
constexpr float contour_error_cells = 1.3F;
constexpr float longest_edge_m = 12;
constexpr int corners_per_polygon = 6;
constexpr float detail_pitch_cells = 6;
// Feet that touch a wall are this far from the cells that are left after erosion.
constexpr int snapping_cells = 2;

struct Limits {
  int height;
  int climb;
};

void require(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

// Three floats for each corner, relative to the layout's origin.
struct Soup {
  std::vector<float> coordinates;
  std::vector<bool> kills;  // by triangle
  Box occupied;
};

Soup soup_in(const TileLayout& layout, const World& world, const WorldState& state, const Box& bounds) {
  Soup soup;
  std::ignore = world.any_triangle_in(bounds, state, [&](const Triangle& triangle) {
    soup.occupied.add(triangle.bounds);
    soup.kills.push_back(triangle.kills);
    for (const Vec3& corner : triangle.corners)
      std::ranges::copy(to_floats(corner - layout.origin), std::back_inserter(soup.coordinates));
    return false;
  });
  return soup;
}

void rasterize(rcContext& context, const TileLayout& layout, const Limits& limits, Box bounds, const Soup& soup,
               rcHeightfield& solid) {
  const auto local = [&](const Vec3& point) { return to_floats(point - layout.origin); };
  const auto& [coordinates, kills, occupied] = soup;
  // Heights keep to one lattice, so that neighbouring tiles round alike.
  bounds.min.y = layout.origin.y + std::floor((occupied.min.y - layout.origin.y) / cell_height_m) * cell_height_m;
  bounds.max.y = occupied.max.y + layout.body.height;
  const auto cells_in = [&](double length) { return static_cast<int>(std::lround(length / layout.cell_size)); };
  require(rcCreateHeightfield(&context, solid, cells_in(bounds.size().x), cells_in(bounds.size().z),
                              local(bounds.min).data(), local(bounds.max).data(), static_cast<float>(layout.cell_size),
                              cell_height_m));

  const int count = static_cast<int>(kills.size());
  std::vector<int> corners(3 * kills.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<unsigned char> areas(kills.size());
  rcMarkWalkableTriangles(&context, static_cast<float>(layout.body.max_slope), coordinates.data(), 3 * count,
                          corners.data(), count, areas.data());
  for (int i = 0; i < count; ++i) {
    if (kills[i]) areas[i] = RC_NULL_AREA;
  }
  require(rcRasterizeTriangles(&context, coordinates.data(), areas.data(), count, solid, limits.climb));
  rcFilterLowHangingWalkableObstacles(&context, limits.climb, solid);
  rcFilterLedgeSpans(&context, limits.height, limits.climb, solid);
  rcFilterWalkableLowHeightSpans(&context, limits.height, solid);
}

// Returns false if there is no triangle.
bool find_walkable_cells(rcContext& context, const TileLayout& layout, const World& world, const WorldState& state,
                         const Box& bounds, rcCompactHeightfield& open) {
  const Soup soup = soup_in(layout, world, state, bounds);
  if (soup.kills.empty()) return false;
  const Limits limits{static_cast<int>(std::ceil(layout.body.height / cell_height_m - 1e-3)),
                      static_cast<int>(std::floor(layout.body.step / cell_height_m + 1e-3))};
  rcHeightfield solid;
  rasterize(context, layout, limits, bounds, soup, solid);
  require(rcBuildCompactHeightfield(&context, limits.height, limits.climb, solid, open));
  require(rcErodeWalkableArea(&context, layout.radius_cells(), open));
  return true;
}

struct WalkableSpan {
  int x;
  int z;
  int index;
};

// The walkable span that is nearest to the feet, which are relative to the layout's origin.
std::optional<WalkableSpan> span_near(const rcCompactHeightfield& open, const Vec3& feet, const Body& body) {
  const auto own_x = static_cast<int>((feet.x - open.bmin[0]) / open.cs);
  const auto own_z = static_cast<int>((feet.z - open.bmin[2]) / open.cs);
  std::optional<WalkableSpan> nearest;
  double least = infinity;
  for (int z = own_z - snapping_cells; z <= own_z + snapping_cells; ++z) {
    for (int x = own_x - snapping_cells; x <= own_x + snapping_cells; ++x) {
      const rcCompactCell& cell = open.cells[x + z * open.width];
      for (int index = static_cast<int>(cell.index); index < static_cast<int>(cell.index + cell.count); ++index) {
        const Vec3 floor{open.bmin[0] + (x + 0.5) * open.cs, open.bmin[1] + open.spans[index].y * double{open.ch},
                         open.bmin[2] + (z + 0.5) * open.cs};
        const bool is_on_storey = std::abs(floor.y - feet.y) < body.height / 2;
        if (open.areas[index] == RC_NULL_AREA || !is_on_storey || distance(floor, feet) >= least) continue;
        least = distance(floor, feet);
        nearest = {x, z, index};
      }
    }
  }
  return nearest;
}

// Recast drops an island that is too small, so the flood goes on until it has seen enough cells.
bool floods_to(const rcCompactHeightfield& open, const WalkableSpan& from, int goal) {
  std::vector<bool> is_seen(open.spanCount);
  is_seen[from.index] = true;
  std::vector<WalkableSpan> queue{from};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    if (is_seen[goal] && std::ssize(queue) >= TileLayout::min_region_cells) return true;
    const WalkableSpan here = queue[next];
    for (int side = 0; side < 4; ++side) {
      const int layer = rcGetCon(open.spans[here.index], side);
      if (layer == RC_NOT_CONNECTED) continue;
      const int x = here.x + rcGetDirOffsetX(side);
      const int z = here.z + rcGetDirOffsetY(side);
      const int index = static_cast<int>(open.cells[x + z * open.width].index) + layer;
      if (open.areas[index] == RC_NULL_AREA || is_seen[index]) continue;
      is_seen[index] = true;
      queue.push_back({x, z, index});
    }
  }
  return false;
}

std::vector<unsigned char> to_detour(const TileLayout& layout, int x, int z, const rcPolyMesh& mesh,
                                     const rcPolyMeshDetail& detail) {
  const std::vector<unsigned short> flags(static_cast<std::size_t>(mesh.npolys), 1);
  dtNavMeshCreateParams params{};
  params.verts = mesh.verts;
  params.vertCount = mesh.nverts;
  params.polys = mesh.polys;
  params.polyAreas = mesh.areas;
  params.polyFlags = flags.data();
  params.polyCount = mesh.npolys;
  params.nvp = mesh.nvp;
  params.detailMeshes = detail.meshes;
  params.detailVerts = detail.verts;
  params.detailVertsCount = detail.nverts;
  params.detailTris = detail.tris;
  params.detailTriCount = detail.ntris;
  params.walkableHeight = static_cast<float>(layout.body.height);
  params.walkableRadius = static_cast<float>(layout.body.radius);
  params.walkableClimb = std::max(static_cast<float>(layout.body.step), cell_height_m);
  params.tileX = x;
  params.tileY = z;
  rcVcopy(params.bmin, mesh.bmin);
  rcVcopy(params.bmax, mesh.bmax);
  params.cs = mesh.cs;
  params.ch = mesh.ch;
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&params, &data, &size)) return {};
  const std::unique_ptr<void, decltype(&dtFree)> owner(data, dtFree);
  return {data, data + size};
}

}  // namespace

std::vector<unsigned char> bake_tile(const TileLayout& layout, const World& world, const WorldState& state, int x,
                                     int z) {
  const auto cell = static_cast<float>(layout.cell_size);
  rcContext context(false);
  rcCompactHeightfield open;
  if (!find_walkable_cells(context, layout, world, state, layout.bounds_of(x, z), open)) return {};
  require(rcBuildDistanceField(&context, open));

  // From here on Recast can fail on tangled geometry. The tile is then empty, as it would be in the game.
  rcContourSet contours;
  rcPolyMesh mesh;
  const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(rcAllocPolyMeshDetail(),
                                                                                  rcFreePolyMeshDetail);
  errno = 0;
  const bool baked =
      rcBuildRegions(&context, open, layout.border_cells(), TileLayout::min_region_cells, merged_region_cells) &&
      rcBuildContours(&context, open, contour_error_cells, static_cast<int>(longest_edge_m / cell), contours) &&
      contours.nconts > 0 && rcBuildPolyMesh(&context, contours, corners_per_polygon, mesh) &&
      rcBuildPolyMeshDetail(&context, mesh, open, detail_pitch_cells * cell, cell_height_m, *detail);
  require(baked || errno != ENOMEM);
  return baked ? to_detour(layout, x, z, mesh, *detail) : std::vector<unsigned char>{};
}

// The window's edge counts as a ledge, so it can only hide a way. Its border keeps that off the cells of the two
// points.
bool are_joined_within(const TileLayout& layout, const World& world, const WorldState& state, const Box& box,
                       const Vec3& from, const Vec3& to) {
  const int border = layout.border_cells() + snapping_cells;
  const auto lattice_point = [&](const Vec3& point, int cells_beyond) {
    const Vec3 cells = (point - layout.origin) / layout.cell_size;
    return layout.origin +
           Vec3{std::floor(cells.x) + cells_beyond, 0, std::floor(cells.z) + cells_beyond} * layout.cell_size;
  };
  // Other storeys change nothing here.
  const Box window{lattice_point(box.min, -border) + up(box.min.y - layout.origin.y - layout.body.height),
                   lattice_point(box.max, border + 1) + up(box.max.y - layout.origin.y + 2 * layout.body.height)};
  rcContext context(false);
  rcCompactHeightfield open;
  if (!find_walkable_cells(context, layout, world, state, window, open)) return false;
  const std::optional<WalkableSpan> first = span_near(open, from - layout.origin, layout.body);
  const std::optional<WalkableSpan> last = span_near(open, to - layout.origin, layout.body);
  return first && last && floods_to(open, *first, last->index);
}

}  // namespace levelproof
