#include "level/mesh/convex_hull.h"

#include <LinearMath/btConvexHullComputer.h>

namespace levelproof {

Shape convex_hull_of(std::span<const Vec3> points) {
  Box bounds;
  for (const Vec3& point : points) bounds.add(point);
  const double size = length(bounds.size());
  if (!(size > 0 && size < infinity)) return {};
  // Bullet uses floats and snaps to a grid, so it gets normalised points and only chooses which are on the hull.
  std::vector<std::array<float, 3>> scaled;
  scaled.reserve(points.size());
  for (const Vec3& point : points) scaled.push_back(to_floats((point - bounds.centre()) / size));
  btConvexHullComputer computer;
  computer.compute(scaled.front().data(), sizeof scaled.front(), static_cast<int>(scaled.size()), 0, 0);

  Shape hull;
  for (int i = 0; i < computer.vertices.size(); ++i) hull.vertices.push_back(points[computer.original_vertex_index[i]]);
  for (int face = 0; face < computer.faces.size(); ++face) {
    const btConvexHullComputer::Edge* first = &computer.edges[computer.faces[face]];
    const int apex = first->getSourceVertex();
    for (const auto* edge = first->getNextEdgeOfFace(); edge->getTargetVertex() != apex;
         edge = edge->getNextEdgeOfFace()) {
      hull.triangles.push_back({static_cast<std::uint32_t>(apex), static_cast<std::uint32_t>(edge->getSourceVertex()),
                                static_cast<std::uint32_t>(edge->getTargetVertex())});
    }
  }
  return hull;
}

}  // namespace levelproof
