// Measures the opening between two inferred rooms with rays, to give their portal its polygon.
#pragma once

#include "sim/collision/world.h"

namespace levelproof {

// The convex outline of the opening above the line between two floor points. The line may be off by twice `slack`, and
// the opening ends at `height` if nothing is above it. Of the planes in which it is about at its narrowest, the one
// furthest to the left of the line is taken.
[[nodiscard]] std::vector<Vec3> measure_opening(const World& world, const WorldState& state, const Vec3& from,
                                                const Vec3& to, double height, double slack);

}  // namespace levelproof
