// Computes 3D convex hulls with Bullet, for convex colliders.
#pragma once

#include <span>

#include "level/level.h"

namespace levelproof {

// The points must be finite. Faces point outwards. Coplanar points give a two-sided sheet, and collinear ones nothing.
[[nodiscard]] Shape convex_hull_of(std::span<const Vec3> points);

}  // namespace levelproof
