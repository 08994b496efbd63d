// Geometry of points and polygons in the XZ plane. Y is carried along, but does not affect any test or distance.
#pragma once

#include <span>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

// Twice the signed area of the triangle: positive if a, b, c turn left (counter-clockwise) when seen from above.
constexpr double turn_of(const Vec3& a, const Vec3& b, const Vec3& c) { return cross(b - a, c - a).y; }
constexpr Vec3 left_of(const Vec3& heading) { return {heading.z, 0, -heading.x}; }
// Bearings grow counter-clockwise from +x.
inline Vec3 heading_of(double bearing_rad) { return {std::cos(bearing_rad), 0, -std::sin(bearing_rad)}; }
inline double bearing_of(const Vec3& heading) { return std::atan2(-heading.z, heading.x); }

// The point of the segment that is horizontally nearest to `point`. Its height is the segment's.
inline Vec3 nearest_on_segment_xz(const Vec3& from, const Vec3& to, const Vec3& point) {
  const double along = (point.x - from.x) * (to.x - from.x) + (point.z - from.z) * (to.z - from.z);
  const double run = square(to.x - from.x) + square(to.z - from.z);
  return along <= 0 ? from : along >= run ? to : lerp(from, to, along / run);
}
inline double segment_distance_xz(const Vec3& from, const Vec3& to, const Vec3& point) {
  return horizontal_distance(nearest_on_segment_xz(from, to, point), point);
}
// Between the segments a-b and c-d.
[[nodiscard]] double segment_distance_xz(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d);

// Calls `visit(from, to)` for each edge of a closed polygon.
template <typename Visit>
void for_each_side(std::span<const Vec3> polygon, const Visit& visit) {
  for (std::size_t i = 0; i < polygon.size(); ++i) visit(polygon[i], polygon[(i + 1) % polygon.size()]);
}

// The signed area in the XZ plane: negative for a clockwise outline.
[[nodiscard]] double signed_area_xz(std::span<const Vec3> outline);
[[nodiscard]] bool encloses(std::span<const Vec3> outline, const Vec3& point);
[[nodiscard]] Vec3 nearest_on_outline(std::span<const Vec3> outline, const Vec3& point);
inline double distance_to_outline(std::span<const Vec3> outline, const Vec3& point) {
  return horizontal_distance(nearest_on_outline(outline, point), point);
}
[[nodiscard]] std::vector<Vec3> convex_hull(std::vector<Vec3> points);
// Simplifies a polyline to within `tolerance`, and keeps its ends (Douglas and Peucker, 1973).
[[nodiscard]] std::vector<Vec3> simplified(std::span<const Vec3> chain, double tolerance);

}  // namespace levelproof
