// Triangulates, clips and measures 3D polygons, and builds strips and solids from them.
#pragma once

#include <span>
#include <vector>

#include "level/level.h"

namespace levelproof {

// Adds the n - 2 triangles of a polygon whose corners are vertices of the shape. A convex one is fanned from its first
// corner. A concave one, such as a wall with a doorway cut out, keeps its outline.
void add_polygon(Shape& shape, std::vector<std::uint32_t> corners);

// Adds a polygon with vertices of its own, so that it is shaded flat.
void add_face(Shape& shape, std::span<const Vec3> corners);
// Adds quads between two polylines of equal length. From the front, `first` runs to the right and `second` is above it.
void add_strip(Shape& shape, std::span<const Vec3> first, std::span<const Vec3> second);
// Lofts a closed solid through rings of equal length, which run counter-clockwise when seen from the last one.
void add_solid(Shape& shape, const std::vector<std::vector<Vec3>>& rings);
// Reverses the winding of every triangle.
void flip_winding(Shape& shape);

// The polygon's normal, scaled by its area.
[[nodiscard]] Vec3 area_vector_of(std::span<const Vec3> polygon);
[[nodiscard]] Vec3 mean_of(std::span<const Vec3> points);
// Clips a convex polygon to the back of the plane.
[[nodiscard]] std::vector<Vec3> part_behind(std::span<const Vec3> polygon, const Plane& plane);
void part_behind(std::span<const Vec3> polygon, const Plane& plane, std::vector<Vec3>& part);
// The area-weighted centre of the surface.
[[nodiscard]] Vec3 centroid_of(const Shape& shape);

// A basis that maps a plane onto XZ, with its normal as +y, so that core/polygon_2d.h can work on it.
class PlaneAxes {
 public:
  PlaneAxes(const Vec3& origin, const Vec3& normal)
      : origin_(origin),
        y_(normal),
        x_(normalized(cross(normal, std::abs(normal.y) < 0.9 ? up(1) : Vec3{0, 0, 1}))),
        z_(cross(x_, y_)) {}

  [[nodiscard]] Vec3 to_local(const Vec3& point) const {
    return {dot(point - origin_, x_), dot(point - origin_, y_), dot(point - origin_, z_)};
  }
  [[nodiscard]] Vec3 from_local(const Vec3& point) const {
    return origin_ + x_ * point.x + y_ * point.y + z_ * point.z;
  }

 private:
  Vec3 origin_;
  Vec3 y_;
  Vec3 x_;
  Vec3 z_;
};

}  // namespace levelproof
