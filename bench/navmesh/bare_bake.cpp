// The bake that speed targets are ratios to: Recast alone, in tiles, on one thread, for the default player. It prints
// its CPU seconds, without the reading of the level. It shares no code with sim/navigation, so that no change there
// moves the yardstick.
#include <Recast.h>
#include <fmt/core.h>

#include <ctime>
#include <memory>

#include "level/profile.h"
#include "sim/collision/world.h"

namespace levelproof {
namespace {

// The settings of Recast's own demo, with finer heights.
constexpr int tile_cells = 128;
constexpr float cell_height_m = 0.1F;

rcConfig config_for(const Body& body, float cell) {
  rcConfig config{};
  config.cs = cell;
  config.ch = cell_height_m;
  config.walkableSlopeAngle = static_cast<float>(body.max_slope);
  config.walkableHeight = static_cast<int>(std::lround(body.height / cell_height_m));
  config.walkableClimb = static_cast<int>(body.step / cell_height_m + 1e-3);
  config.walkableRadius = static_cast<int>(std::ceil(body.radius / cell - 1e-3));
  config.borderSize = config.walkableRadius + 3;
  config.width = config.height = tile_cells + 2 * config.borderSize;
  config.minRegionArea = 64;
  config.mergeRegionArea = 400;
  config.maxSimplificationError = 1.3F;
  config.maxEdgeLen = static_cast<int>(12 / cell);
  config.maxVertsPerPoly = 6;
  config.detailSampleDist = 6 * cell;
  config.detailSampleMaxError = cell_height_m;
  return config;
}

// All solids as one mesh, with the least corner of its bounds at the origin.
struct Solids {
  std::vector<float> coordinates;
  std::vector<std::array<int, 3>> triangles;
  Vec3 size;

  [[nodiscard]] int vertex_count() const { return static_cast<int>(coordinates.size() / 3); }
};

Solids solids_of(const Level& level) {
  const Box bounds = World(level).bounds();
  Solids solids{{}, {}, bounds.size()};
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.surface.stops_bodies) continue;
    const int first = solids.vertex_count();
    for (const Vec3& vertex : mesh.shape.vertices)
      std::ranges::copy(to_floats(vertex - bounds.min), std::back_inserter(solids.coordinates));
    for (const auto& [a, b, c] : mesh.shape.triangles)
      solids.triangles.push_back(
          {first + static_cast<int>(a), first + static_cast<int>(b), first + static_cast<int>(c)});
  }
  return solids;
}

// The corners of the triangles that overlap each tile or its border, by the tile's row and column.
std::vector<std::vector<std::vector<int>>> sort_into_tiles(const Solids& solids, const rcConfig& config) {
  const auto tile_at = [&](double place, double size) {
    return static_cast<std::size_t>(std::clamp(place, 0.0, size) / (tile_cells * config.cs));
  };
  const auto tiles_along = [&](const std::array<int, 3>& triangle, int axis, double size) {
    const auto at = [&](int corner) { return solids.coordinates[3 * triangle[corner] + axis]; };
    const auto [low, high] = std::minmax({at(0), at(1), at(2)});
    const double border = config.borderSize * double{config.cs};
    return std::pair{tile_at(low - border, size), tile_at(high + border, size)};
  };
  std::vector tiles(tile_at(infinity, solids.size.z) + 1,
                    std::vector<std::vector<int>>(tile_at(infinity, solids.size.x) + 1));
  for (const std::array<int, 3>& triangle : solids.triangles) {
    const auto [west, east] = tiles_along(triangle, 0, solids.size.x);
    const auto [north, south] = tiles_along(triangle, 2, solids.size.z);
    for (std::size_t z = north; z <= south; ++z) {
      for (std::size_t x = west; x <= east; ++x)
        tiles[z][x].insert(tiles[z][x].end(), triangle.begin(), triangle.end());
    }
  }
  return tiles;
}

void bake_within(const Box& bounds, const Solids& solids, const std::vector<int>& corners, const rcConfig& config) {
  rcContext context(false);
  const float* vertices = solids.coordinates.data();
  const auto count = static_cast<int>(corners.size() / 3);
  std::vector<unsigned char> areas(count);
  rcMarkWalkableTriangles(&context, config.walkableSlopeAngle, vertices, solids.vertex_count(), corners.data(), count,
                          areas.data());
  rcHeightfield solid;
  rcCreateHeightfield(&context, solid, config.width, config.height, to_floats(bounds.min).data(),
                      to_floats(bounds.max).data(), config.cs, config.ch);
  rcRasterizeTriangles(&context, vertices, solids.vertex_count(), corners.data(), areas.data(), count, solid,
                       config.walkableClimb);
  rcFilterLowHangingWalkableObstacles(&context, config.walkableClimb, solid);
  rcFilterLedgeSpans(&context, config.walkableHeight, config.walkableClimb, solid);
  rcFilterWalkableLowHeightSpans(&context, config.walkableHeight, solid);

  rcCompactHeightfield open;
  rcContourSet contours;
  rcPolyMesh mesh;
  const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(rcAllocPolyMeshDetail(),
                                                                                  rcFreePolyMeshDetail);
  std::ignore =
      rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, solid, open) &&
      rcErodeWalkableArea(&context, config.walkableRadius, open) && rcBuildDistanceField(&context, open) &&
      rcBuildRegions(&context, open, config.borderSize, config.minRegionArea, config.mergeRegionArea) &&
      rcBuildContours(&context, open, config.maxSimplificationError, config.maxEdgeLen, contours) &&
      contours.nconts > 0 && rcBuildPolyMesh(&context, contours, config.maxVertsPerPoly, mesh) &&
      rcBuildPolyMeshDetail(&context, mesh, open, config.detailSampleDist, config.detailSampleMaxError, *detail);
}

void bake(const Solids& solids, const Body& body, float cell) {
  const rcConfig config = config_for(body, cell);
  const auto tiles = sort_into_tiles(solids, config);
  const double tile_m = tile_cells * double{cell};
  const double border_m = config.borderSize * double{cell};
  for (std::size_t z = 0; z < tiles.size(); ++z) {
    for (std::size_t x = 0; x < tiles[z].size(); ++x) {
      const Vec3 corner = Vec3{static_cast<double>(x), 0, static_cast<double>(z)} * tile_m;
      const Box tile{corner, corner + Vec3{tile_m, solids.size.y + body.height, tile_m}};
      if (!tiles[z][x].empty()) bake_within(tile.grown({border_m, 0, border_m}), solids, tiles[z][x], config);
    }
  }
}

}  // namespace
}  // namespace levelproof

int main(int argc, char** argv) try {
  using namespace levelproof;
  if (argc < 3) throw InputError("usage: levelproof_bare_bake LEVEL CELL_METRES [KEY=VALUE...]");
  const Profile profile = load_profile({}, {argv + 3, argv + argc});
  const Solids solids = solids_of(load_level(argv[1], {.rules = profile.import_rules}));
  const std::clock_t start = std::clock();
  bake(solids, profile.player(), std::stof(argv[2]));
  fmt::print("{:.4f}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
