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
// Adds the faces between two open chains of as many points. They face whoever sees `first` run to the right, with
// `second` above it.
void add_strip(Shape& shape, std::span<const Vec3> first, std::span<const Vec3> second);
// Adds a closed solid through rings of as many points, which run counter-clockwise when seen from the last one.
void add_solid(Shape& shape, const std::vector<std::vector<Vec3>>& rings);
// Makes the back of each face its front.
void turn_over(Shape& shape);

// Its length is the polygon's area, and it points to the front.
[[nodiscard]] Vec3 area_vector_of(std::span<const Vec3> polygon);
[[nodiscard]] Vec3 mean_of(std::span<const Vec3> points);
// Of a convex polygon.
[[nodiscard]] std::vector<Vec3> part_behind(std::span<const Vec3> polygon, const Plane& plane);
void part_behind(std::span<const Vec3> polygon, const Plane& plane, std::vector<Vec3>& part);
// The centre of the surface, by area.
[[nodiscard]] Vec3 centroid_of(const Shape& shape);

// Lays a plane flat, with its normal up, so that core/polygon_2d.h can work on it.
class PlaneAxes {
 public:
  PlaneAxes(const Vec3& origin, const Vec3& normal)
      : origin_(origin),
        y_(normal),
        x_(normalized(cross(normal, std::abs(normal.y) < 0.9 ? up(1) : Vec3{0, 0, 1}))),
        z_(cross(x_, y_)) {}

  [[nodiscard]] Vec3 to_plan(const Vec3& point) const {
    return {dot(point - origin_, x_), dot(point - origin_, y_), dot(point - origin_, z_)};
  }
  [[nodiscard]] Vec3 from_plan(const Vec3& point) const { return origin_ + x_ * point.x + y_ * point.y + z_ * point.z; }

 private:
  Vec3 origin_;
  Vec3 y_;
  Vec3 x_;
  Vec3 z_;
};

}  // namespace levelproof
