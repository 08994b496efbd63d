// Answers the queries of capsule.h for an axis-aligned box that never turns, like Quake's player. The positions at
// which it overlaps a triangle form a convex solid: the intersection of at most 13 slabs.
#pragma once

#include "sim/collision/capsule.h"

namespace levelproof {

// The gap is that of the widest slab, which is never more than the distance.
[[nodiscard]] Contact box_contact(const Triangle& triangle, const Capsule& box, const Vec3& feet);

[[nodiscard]] std::optional<SweepHit> box_sweep(const Triangle& triangle, const Capsule& box, const Vec3& feet,
                                                const Vec3& motion, double limit);

[[nodiscard]] BlockedHeights box_blocked_heights(const Triangle& triangle, const Capsule& box, double x, double z,
                                                 double margin);

}  // namespace levelproof
