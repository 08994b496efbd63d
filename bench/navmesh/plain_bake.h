// A bake by Recast alone. It shares no code with sim/navigation, so that it is a yardstick for that.
#pragma once

#include <Recast.h>

#include <memory>

#include "level/profile.h"
#include "sim/collision/world.h"

namespace levelproof {

// The settings of Recast's own demo, with finer heights.
inline constexpr float cell_height_m = 0.1F;

inline rcConfig config_for(const Body& body, float cell) {
  rcConfig config{};
  config.cs = cell;
  config.ch = cell_height_m;
  config.walkableSlopeAngle = static_cast<float>(body.max_slope);
  config.walkableHeight = static_cast<int>(std::lround(body.height / cell_height_m));
  config.walkableClimb = static_cast<int>(body.step / cell_height_m + 1e-3);
  config.walkableRadius = static_cast<int>(std::ceil(body.radius / cell - 1e-3));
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
struct PlainSoup {
  std::vector<float> coordinates;
  std::vector<std::array<int, 3>> triangles;
  Vec3 origin;
  Vec3 size;

  [[nodiscard]] int vertex_count() const { return static_cast<int>(coordinates.size() / 3); }
};

inline PlainSoup soup_of(const Level& level) {
  const Box bounds = World(level).bounds();
  PlainSoup solids{{}, {}, bounds.min, bounds.size()};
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

struct PlainBake {
  rcPolyMesh mesh;
  std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail{rcAllocPolyMeshDetail(),
                                                                            rcFreePolyMeshDetail};
};

inline void bake_within(const Box& bounds, const PlainSoup& solids, const std::vector<int>& corners,
                        const rcConfig& config, PlainBake& baked) {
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
  auto& [mesh, detail] = baked;
  std::ignore =
      rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, solid, open) &&
      rcErodeWalkableArea(&context, config.walkableRadius, open) && rcBuildDistanceField(&context, open) &&
      rcBuildRegions(&context, open, config.borderSize, config.minRegionArea, config.mergeRegionArea) &&
      rcBuildContours(&context, open, config.maxSimplificationError, config.maxEdgeLen, contours) &&
      contours.nconts > 0 && rcBuildPolyMesh(&context, contours, config.maxVertsPerPoly, mesh) &&
      rcBuildPolyMeshDetail(&context, mesh, open, config.detailSampleDist, config.detailSampleMaxError, *detail);
}

}  // namespace levelproof
