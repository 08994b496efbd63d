// Tests an oriented box against a triangle, with the separating axis theorem. Crawling creatures use it.
#pragma once

#include <optional>

#include "sim/navigation/column.h"

namespace levelproof {

struct Cuboid {
  Vec3 centre{};
  std::array<Vec3, 3> axes{};    // forwards, up and left
  std::array<double, 3> half{};  // m along each

  [[nodiscard]] double extent_along(const Vec3& direction) const {
    return half[0] * std::abs(dot(axes[0], direction)) + half[1] * std::abs(dot(axes[1], direction)) +
           half[2] * std::abs(dot(axes[2], direction));
  }
  [[nodiscard]] Box bounds() const {
    return Box{centre, centre}.grown({extent_along({1, 0, 0}), extent_along(up(1)), extent_along({0, 0, 1})});
  }
  // Returns the point itself if it is inside.
  [[nodiscard]] Vec3 nearest_point(const Vec3& point) const;
};

// The range of vertical offsets at which the box overlaps the triangle. Nothing if it passes beside it.
[[nodiscard]] std::optional<Heights> overlapping_lifts(const Triangle& triangle, const Cuboid& box);

// The shortest horizontal push that frees the box of the triangle: infinite if none does, nothing if they are apart.
[[nodiscard]] std::optional<Vec3> horizontal_push_out(const Triangle& triangle, const Cuboid& box);

// The widest gap along a separating axis, which is never more than their distance. Negative if they overlap.
[[nodiscard]] double separation(const Triangle& triangle, const Cuboid& box);

}  // namespace levelproof
