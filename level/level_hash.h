// Hashes a level's content, so that batches and replays can tell whether the level has changed.
#pragma once

#include "level/level.h"

namespace levelproof {

// Sixteen hex digits over everything that the checks can see. The level's name and source files do not affect it.
[[nodiscard]] std::string hash_of(const Level& level);

// The same for only the triangles, markers and lights within `range` metres of the point, regardless of their order.
[[nodiscard]] std::string hash_around(const Level& level, const Vec3& point, double range);

}  // namespace levelproof
