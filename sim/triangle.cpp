#include "sim/triangle.h"

namespace levelproof {
namespace {

Vec3 nearest_on_segment(const Vec3& from, const Vec3& to, const Vec3& point) {
  const Vec3 along = to - from;
  return from + along * std::clamp(dot(point - from, along) / length_squared(along), 0.0, 1.0);
}

}  // namespace

Triangle make_triangle(const Vec3& a, const Vec3& b, const Vec3& c) {
  Triangle triangle{.bounds = {}, .normal = normalized(cross(b - a, c - a)), .corners = {a, b, c}};
  for (const Vec3& corner : triangle.corners) triangle.bounds.add(corner);
  return triangle;
}

Vec3 nearest_point(const Triangle& triangle, const Vec3& point) {
  Vec3 nearest = point - triangle.normal * dot(triangle.normal, point - triangle.corners[0]);
  double least = infinity;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3& from = triangle.corners[edge];
    const Vec3& to = triangle.edge_end(edge);
    // Only an edge that the point lies beyond can hold the nearest point.
    if (dot(cross(to - from, point - from), triangle.normal) >= 0) continue;
    const Vec3 on_edge = nearest_on_segment(from, to, point);
    if (const double apart = length_squared(on_edge - point); apart < least) {
      least = apart;
      nearest = on_edge;
    }
  }
  return nearest;
}

Vec3 nearest_in_plan(const Triangle& triangle, const Vec3& point) {
  Vec3 nearest = point;
  if (height_at(triangle, point.x, point.z, nearest.y)) return nearest;
  double least = infinity;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 on_edge = nearest_in_plan(triangle.corners[edge], triangle.edge_end(edge), point);
    if (const double apart = length_squared(horizontal(on_edge - point)); apart < least) {
      least = apart;
      nearest = on_edge;
    }
  }
  return nearest;
}

}  // namespace levelproof
