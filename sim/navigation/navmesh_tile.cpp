#include "sim/navigation/navmesh_tile.h"

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <numeric>

namespace levelproof {
namespace {

// The settings of Recast's own demo, with finer heights.
constexpr float cell_height_m = 0.1F;
constexpr int min_region_cells = 64;
constexpr int merged_region_cells = 400;
constexpr float contour_error_cells = 1.3F;
constexpr float longest_edge_m = 12;
constexpr int corners_per_polygon = 6;
constexpr float detail_pitch_cells = 6;

struct Limits {
  int height;
  int climb;
};

void require(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

void rasterize(rcContext& context, const TileLayout& layout, const Limits& limits, Box bounds,
               const std::vector<const Triangle*>& triangles, rcHeightfield& solid) {
  const auto local = [&](const Vec3& point) { return to_floats(point - layout.origin); };
  std::vector<float> coordinates;
  Box occupied;
  for (const Triangle* triangle : triangles) {
    occupied.add(triangle->bounds);
    for (const Vec3& corner : triangle->corners) std::ranges::copy(local(corner), std::back_inserter(coordinates));
  }
  // Heights keep to one lattice, so that neighbouring tiles round alike.
  bounds.min.y = layout.origin.y + std::floor((occupied.min.y - layout.origin.y) / cell_height_m) * cell_height_m;
  bounds.max.y = occupied.max.y + layout.body.height;
  const int side = TileLayout::cells + 2 * layout.border_cells();
  require(rcCreateHeightfield(&context, solid, side, side, local(bounds.min).data(), local(bounds.max).data(),
                              static_cast<float>(layout.cell_size), cell_height_m));

  const int count = static_cast<int>(triangles.size());
  std::vector<int> corners(3 * triangles.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<unsigned char> areas(triangles.size());
  rcMarkWalkableTriangles(&context, static_cast<float>(layout.body.max_slope), coordinates.data(), 3 * count,
                          corners.data(), count, areas.data());
  for (int i = 0; i < count; ++i) {
    if (triangles[i]->kills) areas[i] = RC_NULL_AREA;
  }
  require(rcRasterizeTriangles(&context, coordinates.data(), areas.data(), count, solid, limits.climb));
  rcFilterLowHangingWalkableObstacles(&context, limits.climb, solid);
  rcFilterLedgeSpans(&context, limits.height, limits.climb, solid);
  rcFilterWalkableLowHeightSpans(&context, limits.height, solid);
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

std::vector<unsigned char> bake_tile(const TileLayout& layout, int x, int z,
                                     const std::vector<const Triangle*>& triangles) {
  if (triangles.empty()) return {};
  const Limits limits{static_cast<int>(std::ceil(layout.body.height / cell_height_m - 1e-3)),
                      static_cast<int>(std::floor(layout.body.step / cell_height_m + 1e-3))};
  const auto cell = static_cast<float>(layout.cell_size);
  rcContext context(false);
  rcHeightfield solid;
  rasterize(context, layout, limits, layout.bounds_of(x, z), triangles, solid);

  rcCompactHeightfield open;
  require(rcBuildCompactHeightfield(&context, limits.height, limits.climb, solid, open));
  require(rcErodeWalkableArea(&context, layout.radius_cells(), open));
  require(rcBuildDistanceField(&context, open));

  // From here on Recast can fail on tangled geometry. The tile is then empty, as it would be in the game.
  rcContourSet contours;
  rcPolyMesh mesh;
  const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(rcAllocPolyMeshDetail(),
                                                                                  rcFreePolyMeshDetail);
  const bool baked =
      rcBuildRegions(&context, open, layout.border_cells(), min_region_cells, merged_region_cells) &&
      rcBuildContours(&context, open, contour_error_cells, static_cast<int>(longest_edge_m / cell), contours) &&
      contours.nconts > 0 && rcBuildPolyMesh(&context, contours, corners_per_polygon, mesh) &&
      rcBuildPolyMeshDetail(&context, mesh, open, detail_pitch_cells * cell, cell_height_m, *detail);
  return baked ? to_detour(layout, x, z, mesh, *detail) : std::vector<unsigned char>{};
}

}  // namespace levelproof
