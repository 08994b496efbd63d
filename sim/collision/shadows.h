// Decides whether any part of a box has a line of sight to a point, however small the hole that it sees through. The
// box's sides are cut by the shadows that solids cast from the point, until a lit part is found or none is left.
#pragma once

#include "sim/collision/world.h"

namespace levelproof {

// Whether the line is clear. What lies within 2 cm of `point` hides nothing, so that a marker may sit on a surface.
[[nodiscard]] bool sees_marker(const World& world, const WorldState& state, const Vec3& eye, const Vec3& point);

// No eye in the box that is lower than this sees the marker. Nothing if none at all does.
[[nodiscard]] std::optional<double> lowest_eye_on(const World& world, const WorldState& state, const Box& eyes,
                                                  const Vec3& point);

}  // namespace levelproof
