#include "sim/visibility/smooth_edges.h"

#include "level/mesh/topology.h"

namespace levelproof {

std::vector<std::uint8_t> smooth_edges_of(const Shape& shape, double max_bend_deg) {
  const double min_cosine = std::cos(radians(max_bend_deg));
  const auto across = [&](int triangle) {
    const auto& [a, b, c] = shape.triangles[triangle];
    return cross(shape.vertices[b] - shape.vertices[a], shape.vertices[c] - shape.vertices[a]);
  };
  std::vector<std::uint8_t> edges(shape.triangles.size());
  for_each_edge(shape, [&](auto first, auto last) {
    if (last - first != 2 || first[0].ascending == first[1].ascending) return;
    const Vec3 one = across(first[0].triangle);
    const Vec3 other = across(first[1].triangle);
    if (dot(one, other) <= min_cosine * std::sqrt(length_squared(one) * length_squared(other))) return;
    for (auto half = first; half != last; ++half) edges[half->triangle] |= 1U << half->side;
  });
  return edges;
}

}  // namespace levelproof
