// Computes a chart's ambient occlusion on a temporary quadtree mesh, which is as fine as the texels near other faces
// and coarse in the open. Rays are cast only at its vertices.
#pragma once

#include <vector>

#include "sim/collision/triangle_index.h"
#include "sim/lightmap/texels.h"

namespace levelproof::lightmap {

struct Occlusion {
  std::vector<double> shares{};  // of the sky that is hidden, by texel; a face hides less the further off it is
  int triangles = 0;             // of the bake mesh
};

// `casters` holds the triangles of `shadows`.
[[nodiscard]] Occlusion occlusion_of(const Chart& chart, const std::vector<Texel>& texels, const Shadows& shadows,
                                     const TriangleIndex& casters, double range);

}  // namespace levelproof::lightmap
