// Placing what a file holds in local space.
#pragma once

#include <Eigen/Geometry>

#include "level/mesh/polygon.h"

namespace levelproof {

[[nodiscard]] inline Vec3 to_vec3(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

[[nodiscard]] inline Shape transformed(Shape shape, const Eigen::Affine3d& transform) {
  for (Vec3& vertex : shape.vertices) vertex = to_vec3(transform * Eigen::Vector3d(vertex.x, vertex.y, vertex.z));
  // A mirror turns every face over, and a file keeps its front by reversing the winding.
  if (transform.linear().determinant() < 0) turn_over(shape);
  return shape;
}

}  // namespace levelproof
