// Defines a camera's pose, projection and view frustum.
#pragma once

#include "core/polygon_2d.h"

namespace levelproof {

struct Lens {
  double field_of_view = 60;  // degrees, from top to bottom
  double aspect = 16.0 / 9;
  double far_plane = infinity;  // m
};

// A camera that is not rolled.
struct Pose {
  Vec3 eye{};
  Vec3 facing{1, 0, 0};  // unit length

  [[nodiscard]] static Pose of(const Vec3& eye, double bearing, double pitch) {
    return {eye, heading_of(bearing) * std::cos(pitch) + up(std::sin(pitch))};
  }
};

class Frustum {
 public:
  Frustum(const Pose& pose, const Lens& lens) : pose_(pose), far_plane_(lens.far_plane) {
    const Vec3 right = horizontal(pose.facing) == Vec3{} ? Vec3{1, 0, 0} : -normalized(left_of(pose.facing));
    const double half_height = std::tan(radians(lens.field_of_view / 2));
    right_ = right * (half_height * lens.aspect);
    up_ = cross(right, pose.facing) * half_height;
  }

  // The ray through a point of the image. x runs from -1 to 1 rightwards, and y upwards.
  [[nodiscard]] Vec3 ray(double x, double y) const { return pose_.facing + right_ * x + up_ * y; }
  [[nodiscard]] Vec3 ray_of_pixel(int column, int row, int columns, int rows) const {
    return ray((2 * column + 1.0) / columns - 1, 1 - (2 * row + 1.0) / rows);
  }

  // The planes face outwards. The last is the far plane.
  [[nodiscard]] std::array<Plane, 5> planes() const {
    const auto side = [&](const Vec3& offset) {
      return Plane::through(pose_.eye, normalized(offset / length_squared(offset) - pose_.facing));
    };
    return {side(right_), side(-right_), side(up_), side(-up_),
            Plane{pose_.facing, dot(pose_.facing, pose_.eye) + far_plane_}};
  }

 private:
  Pose pose_;
  double far_plane_;
  Vec3 right_;
  Vec3 up_;
};

// False only if the box lies wholly in front of one of the planes. That is how engines cull.
inline bool may_be_behind(const Box& box, std::span<const Plane> planes) {
  return std::ranges::none_of(planes, [&](const Plane& plane) {
    const Vec3& n = plane.normal;
    return plane.distance_to(
               {n.x > 0 ? box.min.x : box.max.x, n.y > 0 ? box.min.y : box.max.y, n.z > 0 ? box.min.z : box.max.z}) > 0;
  });
}

}  // namespace levelproof
