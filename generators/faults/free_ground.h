// Finds free ground for a planted fault. It is a plain and wary method, which shares nothing with the checks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/random.h"
#include "level/level.h"

namespace levelproof::faults {

// A rectangle of nearly level ground, with a free way all round it, that can be walked to from the first marker of some
// kind.
struct FreeGround {
  Vec3 front{};        // the middle of its near side, at the height of its highest ground
  double bearing = 0;  // of its length
  double relief = 0;   // m from its lowest ground to its highest
};

// `size` is the length, the free height and the width. No volume may lie within `depth` under it.
[[nodiscard]] std::optional<FreeGround> find_clearing(const Level& level, std::span<const MarkerKind> starts,
                                                      const Vec3& size, double depth, Random& random);

// The planes round a convex outline that runs counter-clockwise. They face outwards.
[[nodiscard]] std::vector<Plane> sides_of(std::span<const Vec3> outline);

}  // namespace levelproof::faults
