#pragma once

#include "level/level.h"

namespace levelproof {

// Sixteen hex digits from all that the checks can see of the level, whichever files it came from. Not from its name.
[[nodiscard]] std::string hash_of(const Level& level);

// The same from only the triangles, markers and lights within `range` metres of the point, in whatever order.
[[nodiscard]] std::string hash_round(const Level& level, const Vec3& point, double range);

}  // namespace levelproof
