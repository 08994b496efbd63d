// Welds the parts of a level into the one mesh of a chunk, and marks its closed shells and the kinds of its edges.
#pragma once

#include <vector>

#include "level/level.h"
#include "level/mesh/topology.h"
#include "sim/collision/triangle.h"

namespace levelproof {

// The parts of a level that go into one chunk.
struct ChunkSource {
  std::vector<const Mesh*> meshes;
  std::vector<const Volume*> kill_volumes;
  int door = -1;
};

struct ChunkMesh {
  // See `Triangle`.
  struct Traits {
    bool stops_bodies : 1;  // a face of a kill volume does
    bool stops_sight : 1;
    bool kills : 1;
    bool is_sliver : 1;  // it has no area and stops nothing, but may close a shell
    std::uint8_t inner_edges = 0;
    std::uint8_t crests = 0;
    std::uint8_t peaks = 0;

    [[nodiscard]] bool is_obstacle() const { return stops_bodies && !is_sliver; }
  };

  Shape shape;
  std::vector<Traits> traits;            // by face
  std::vector<std::size_t> first_faces;  // of each object
  Shells shells;
  std::vector<ConvexRegion> kill_regions;

  [[nodiscard]] const Vec3& corner(std::size_t face, std::size_t at) const {
    return shape.vertices[shape.triangles[face][at]];
  }
  [[nodiscard]] Box bounds_of(std::size_t face) const {
    Box box = segment_bounds(corner(face, 0), corner(face, 1));
    box.add(corner(face, 2));
    return box;
  }
  [[nodiscard]] Triangle triangle_of(std::size_t face) const {
    const Vec3& a = corner(face, 0);
    const Vec3& b = corner(face, 1);
    const Vec3& c = corner(face, 2);
    const Traits& own = traits[face];
    return {bounds_of(face), normalized(cross(b - a, c - a)),
            {a, b, c},       shells.of_triangle[face],
            own.kills,       own.inner_edges,
            own.crests,      own.peaks};
  }
};

// It leaves the shells and the edges to `mark_topology`.
[[nodiscard]] ChunkMesh weld_chunk(const ChunkSource& source);
// It does not change the shape.
void mark_topology(ChunkMesh& mesh);

}  // namespace levelproof
