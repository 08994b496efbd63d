// Builds one immutable chunk of a world: its solid triangles, its kill volumes, and a ray scene for sight.
#pragma once

#include <vector>

#include "level/level.h"
#include "level/mesh/topology.h"
#include "sim/collision/ray_scene.h"
#include "sim/collision/triangle_index.h"

namespace levelproof {

// The parts of a level that go into one chunk.
struct ChunkSource {
  std::vector<const Mesh*> meshes;
  std::vector<const Volume*> kill_volumes;
  int door = -1;
};

struct Chunk {
  int door;  // the marker of the door that this chunk is, or -1
  Box bounds;
  std::vector<double> shell_volumes;  // m^3, by Triangle::shell; negative where the shell faces inwards
  std::vector<ConvexRegion> kill_regions;
  TriangleIndex solids;  // with the faces of the kill volumes
  RayScene sight;
};

[[nodiscard]] std::shared_ptr<const Chunk> build_chunk(const ChunkSource& source, const RayDevice& device);

}  // namespace levelproof
