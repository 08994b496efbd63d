#include "sim/collision/triangle.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double min_inside_m2 = 1e-9;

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

std::vector<Triangle> triangles_of(const Shape& shape) {
  constexpr double min_area_m2 = 1e-12;
  std::vector<Triangle> triangles;
  for (const auto& [a, b, c] : shape.triangles) {
    const Triangle triangle = make_triangle(shape.vertices[a], shape.vertices[b], shape.vertices[c]);
    if (area_of(triangle) >= min_area_m2) triangles.push_back(triangle);
  }
  return triangles;
}

double area_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return length(cross(b - a, c - a)) / 2;
}

// In rows along the longest edge, so that a sliver gets one row.
std::vector<Vec3> samples_of(const Triangle& triangle, double pitch) {
  assert(pitch > 0);
  int longest = 0;
  const auto edge_length = [&](int edge) { return distance(triangle.corners[edge], triangle.edge_end(edge)); };
  for (int edge = 1; edge < 3; ++edge) longest = edge_length(edge) > edge_length(longest) ? edge : longest;
  const Vec3& apex = triangle.corners[(longest + 2) % 3];
  const auto count_for = [&](double size) { return std::max(1, static_cast<int>(std::ceil(size / pitch))); };
  const int rows = count_for(2 * area_of(triangle) / edge_length(longest));
  std::vector<Vec3> samples;
  for (int row = 0; row < rows; ++row) {
    const Vec3 from = lerp(triangle.corners[longest], apex, (row + 0.4) / rows);
    const Vec3 to = lerp(triangle.edge_end(longest), apex, (row + 0.4) / rows);
    const int count = count_for(distance(from, to));
    for (int i = 0; i < count; ++i) samples.push_back(lerp(from, to, (i + 0.5) / count));
  }
  return samples;
}

// The nearest points are a corner and a face, or lie on two edges, or an edge pierces a face.
double distance_between(const Triangle& a, const Triangle& b) {
  double least = infinity;
  const auto try_point = [&](const Vec3& point, const Triangle& other) {
    least = std::min(least, distance(point, nearest_point(other, point)));
  };
  for (const auto& [own, other] : {std::pair{&a, &b}, {&b, &a}}) {
    for (int edge = 0; edge < 3; ++edge) {
      const Vec3& from = own->corners[edge];
      const Vec3 along = own->edge_end(edge) - from;
      const auto try_crossing = [&, &other = other](const Vec3& point, const Vec3& normal) {
        const double share = dot(point - from, normal) / dot(along, normal);
        if (share > 0 && share < 1) try_point(from + along * share, *other);
      };
      try_point(from, *other);
      try_crossing(other->corners[0], other->normal);
      for (int its = 0; its < 3; ++its) {
        const Vec3 across = other->edge_end(its) - other->corners[its];
        try_crossing(other->corners[its], cross(across, cross(along, across)));
      }
    }
  }
  return least;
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

Vec3 nearest_on_triangle_xz(const Triangle& triangle, const Vec3& point) {
  const auto run_of = [&](int edge) { return horizontal(triangle.edge_end(edge) - triangle.corners[edge]); };
  const auto on_edge = [&](int edge) {
    return nearest_on_segment_xz(triangle.corners[edge], triangle.edge_end(edge), point);
  };
  if (triangle.normal.y == 0) {
    const std::array runs{length_squared(run_of(0)), length_squared(run_of(1)), length_squared(run_of(2))};
    return on_edge(runs[0] >= runs[1] && runs[0] >= runs[2] ? 0 : runs[1] >= runs[2] ? 1 : 2);
  }
  Vec3 nearest = point;
  if (height_at(triangle, point.x, point.z, nearest.y)) return nearest;
  double least = infinity;
  for (int edge = 0; edge < 3; ++edge) {
    // Only an edge that the point lies beyond can be the nearest. On a face that is nearly upright, any can.
    if (cross(run_of(edge), point - triangle.corners[edge]).y * triangle.normal.y > min_inside_m2) continue;
    const Vec3 candidate = on_edge(edge);
    if (const double apart = length_squared(horizontal(candidate - point)); apart < least) {
      least = apart;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace levelproof
