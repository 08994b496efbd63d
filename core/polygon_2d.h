// Points and polygons as seen from above. Heights are carried along, and play no part.
#pragma once

#include <span>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

// Positive if the way from `a` by `b` to `c` turns left, which is counter-clockwise.
constexpr double turn_of(const Vec3& a, const Vec3& b, const Vec3& c) { return cross(b - a, c - a).y; }
constexpr Vec3 left_of(const Vec3& heading) { return {heading.z, 0, -heading.x}; }
// Bearings grow counter-clockwise from +x.
inline Vec3 heading_of(double bearing_rad) { return {std::cos(bearing_rad), 0, -std::sin(bearing_rad)}; }
inline double bearing_of(const Vec3& heading) { return std::atan2(-heading.z, heading.x); }

// The point of a segment that is nearest. It keeps its own height.
inline Vec3 nearest_in_plan(const Vec3& from, const Vec3& to, const Vec3& point) {
  const double along = (point.x - from.x) * (to.x - from.x) + (point.z - from.z) * (to.z - from.z);
  const double run = square(to.x - from.x) + square(to.z - from.z);
  return along <= 0 ? from : along >= run ? to : lerp(from, to, along / run);
}
inline double distance_in_plan(const Vec3& from, const Vec3& to, const Vec3& point) {
  return horizontal_distance(nearest_in_plan(from, to, point), point);
}
// Between the segments a-b and c-d.
[[nodiscard]] double distance_in_plan(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d);

// Calls `visit(from, to)` for each edge of a closed polygon.
template <typename Visit>
void for_each_side(std::span<const Vec3> polygon, const Visit& visit) {
  for (std::size_t i = 0; i < polygon.size(); ++i) visit(polygon[i], polygon[(i + 1) % polygon.size()]);
}

// Negative for a clockwise outline.
[[nodiscard]] double plan_area_of(std::span<const Vec3> outline);
[[nodiscard]] bool encloses(std::span<const Vec3> outline, const Vec3& point);
[[nodiscard]] Vec3 nearest_on_outline(std::span<const Vec3> outline, const Vec3& point);
inline double distance_to_outline(std::span<const Vec3> outline, const Vec3& point) {
  return horizontal_distance(nearest_on_outline(outline, point), point);
}
[[nodiscard]] std::vector<Vec3> convex_hull(std::vector<Vec3> points);
// Leaves out the points of a chain that lie within `tolerance` of the rest, but not its ends (Douglas and Peucker,
// 1973).
[[nodiscard]] std::vector<Vec3> simplified(std::span<const Vec3> chain, double tolerance);

}  // namespace levelproof
