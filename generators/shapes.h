// Builds the polygons and small solids that the generators assemble levels from.
#pragma once

#include <vector>

#include "core/polygon_2d.h"
#include "level/level.h"

namespace levelproof {

inline constexpr double full_turn = 2 * std::numbers::pi;

// A multiple of 2^-12 m is exact in 32 bits up to 4 km out, so a level is the same before and after it is stored.
inline double snapped(double value) { return std::round(value * 4096) / 4096 + 0.0; }
inline Vec3 snapped(const Vec3& point) { return {snapped(point.x), snapped(point.y), snapped(point.z)}; }

// One ring of a surface of revolution.
struct Ring {
  double height;  // m above the foot
  double radius;  // m, to the corners
};

[[nodiscard]] Box box_around(std::span<const Vec3> points);
[[nodiscard]] std::vector<Vec3> rectangle_at(const Vec3& centre, double length, double width, double bearing);
[[nodiscard]] std::vector<Vec3> regular_polygon(const Vec3& centre, double radius, int sides, double bearing);
[[nodiscard]] Shape lathe_shape(const Vec3& foot, const std::vector<Ring>& rings, int sides, double bearing = 0);
// A closed block on `foot`, whose length lies along the bearing. Its top is `taper` times as long and wide as its base.
[[nodiscard]] Shape block_shape(const Vec3& foot, const Vec3& size, double bearing, double taper = 1);
// Scales a model that stands on the origin, rotates it to the bearing and moves it to `foot`.
[[nodiscard]] Shape placed_shape(Shape model, const Vec3& foot, double bearing, double scale);

}  // namespace levelproof
