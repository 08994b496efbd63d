// Finds points of the ground within a patch. A large patch may slope, so its height is known only at its centre.
#pragma once

#include "scenarios/report.h"
#include "sim/collision/world.h"

namespace levelproof {

// Where the feet are over the point's x and z, which must lie within the patch.
[[nodiscard]] Vec3 feet_on(const GroundPatch& patch, const Vec3& point, const World& world, const WorldState& doors,
                           const Body& body);

}  // namespace levelproof
