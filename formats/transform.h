// Applies Eigen transforms to shapes, to move an imported mesh from local space to world space.
#pragma once

#include <Eigen/Geometry>

#include "level/mesh/polygon.h"

namespace levelproof {

[[nodiscard]] inline Vec3 to_vec3(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

[[nodiscard]] inline std::array<Vec3, 3> axes_of(const Eigen::Affine3d& transform) {
  const Eigen::Matrix3d axes = transform.linear();
  return {to_vec3(axes.col(0)), to_vec3(axes.col(1)), to_vec3(axes.col(2))};
}

[[nodiscard]] inline Vec3 transformed(const Vec3& point, const Eigen::Affine3d& transform) {
  return to_vec3(transform * Eigen::Vector3d(point.x, point.y, point.z));
}

[[nodiscard]] inline Shape transformed(Shape shape, const Eigen::Affine3d& transform) {
  for (Vec3& vertex : shape.vertices) vertex = transformed(vertex, transform);
  // Mirroring flips every face, so the winding is reversed to keep its front.
  if (transform.linear().determinant() < 0) flip_winding(shape);
  return shape;
}

}  // namespace levelproof
