// Defines the collision triangle, with its nearest-point, distance and height queries.
#pragma once

#include <array>
#include <cstdint>

#include "core/polygon_2d.h"
#include "level/level.h"

namespace levelproof {

// The rounding of an exporter.
inline constexpr double level_within_m = 1e-3;

// Edge i runs from corner i to the next; bit i of each mask is about edge or corner i.
struct Triangle {
  Box bounds;
  Vec3 normal;  // unit length, by the winding
  std::array<Vec3, 3> corners;
  int shell = -1;                // the closed shell that it is part of
  bool kills = false;            // a face of a kill volume
  std::uint8_t inner_edges = 0;  // as seen from above, the surface goes on beyond the edge
  std::uint8_t crests = 0;       // no triangle rises from the edge
  std::uint8_t peaks = 0;        // no triangle rises from the corner

  [[nodiscard]] const Vec3& edge_end(int edge) const { return corners[edge == 2 ? 0 : edge + 1]; }
  [[nodiscard]] bool is_level() const {
    return bounds.max.y - bounds.min.y <= level_within_m && std::abs(normal.y) > 0.999;
  }
};

constexpr Box segment_bounds(const Vec3& from, const Vec3& to) {
  Box box{from, from};
  box.add(to);
  return box;
}

constexpr bool has_bit(std::uint8_t mask, int bit) { return (mask >> bit & 1) != 0; }

[[nodiscard]] Triangle make_triangle(const Vec3& a, const Vec3& b, const Vec3& c);
// Leaves out the degenerate triangles.
[[nodiscard]] std::vector<Triangle> triangles_of(const Shape& shape);
[[nodiscard]] double area_of(const Triangle& triangle);
// Points spread evenly over it, about `pitch` apart, and at least one.
[[nodiscard]] std::vector<Vec3> samples_of(const Triangle& triangle, double pitch);
// The least distance between any two of their points.
[[nodiscard]] double distance_between(const Triangle& a, const Triangle& b);

[[nodiscard]] Vec3 nearest_point(const Triangle& triangle, const Vec3& point);

// The point of the triangle that is nearest in the XZ plane, at its own height.
[[nodiscard]] Vec3 nearest_on_triangle_xz(const Triangle& triangle, const Vec3& point);

// Whether the vertical line through (x, z) meets the triangle, and at what height.
inline bool height_at(const Triangle& triangle, double x, double z, double& height) {
  const auto& [a, b, c] = triangle.corners;
  const double weight_a = (b.x - x) * (c.z - z) - (b.z - z) * (c.x - x);
  const double weight_b = (c.x - x) * (a.z - z) - (c.z - z) * (a.x - x);
  const double weight_c = (a.x - x) * (b.z - z) - (a.z - z) * (b.x - x);
  const double total = weight_a + weight_b + weight_c;
  constexpr double min_plan_area_m2 = 1e-12;
  if (std::abs(total) < min_plan_area_m2 || weight_a * total < 0 || weight_b * total < 0 || weight_c * total < 0)
    return false;
  height = a.y + (weight_b * (b.y - a.y) + weight_c * (c.y - a.y)) / total;
  return true;
}

}  // namespace levelproof
