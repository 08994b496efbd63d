#pragma once

#include <span>

#include "level/level.h"

namespace levelproof {

// The least convex solid round finite points, with its faces looking outwards. Points in one plane give a sheet with
// two sides, and points on one line give nothing.
[[nodiscard]] Shape convex_hull_of(std::span<const Vec3> points);

}  // namespace levelproof
