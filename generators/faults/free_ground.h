// Finds free ground on which to plant a fault, by a simple, conservative method that is independent of the checks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/random.h"
#include "level/level.h"

namespace levelproof::faults {

// A rectangle of nearly level ground with a clear walkway around it, which can be walked to from a start marker.
struct FreeGround {
  Vec3 front{};        // the middle of its near side, at the height of its highest ground
  double bearing = 0;  // of its length
  double relief = 0;   // m from its lowest ground to its highest
};

// `size` is the length, the clear height and the width. No volume may lie within `depth` below it. The search starts at
// the player's first marker of each kind in `starts`.
[[nodiscard]] std::optional<FreeGround> find_free_ground(const Level& level, std::span<const MarkerKind> starts,
                                                         const Vec3& size, double depth, Random& random);

// The planes round a convex outline that runs counter-clockwise. They face outwards.
[[nodiscard]] std::vector<Plane> sides_of(std::span<const Vec3> outline);

}  // namespace levelproof::faults
