// Finds where a body stands squarely: well away from every edge of its ground, or in the middle of a stair's tread.
#pragma once

#include <optional>

#include "agents/character/controller.h"

namespace levelproof {

// The highest solid or face of a kill volume straight below a point.
struct Underfoot {
  const Triangle* triangle = nullptr;  // null if there is none
  double height = -infinity;
};

[[nodiscard]] Underfoot surface_below(const CharacterController& controller, const Vec3& point);

// The body at rest on the surface below the point, moved from there as far as it must be to stand squarely.
[[nodiscard]] std::optional<BodyState> landing_spot_below(CharacterController& controller, const Vec3& point);

}  // namespace levelproof
