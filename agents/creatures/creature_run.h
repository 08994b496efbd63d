// Simulates one creature's run to a target. A run that arrives proves that the creature can get there.
#pragma once

#include "agents/character/target.h"
#include "agents/creatures/squad.h"

namespace levelproof {

// Its feet at each tick, up to the one at which it touches the target.
using CreatureRun = std::vector<Vec3>;

// Follows the nav grid. Nothing if that has no path, or the creature fails to keep to it.
[[nodiscard]] std::optional<CreatureRun> run_by_nav_grid(const SquadContext& context, const Vec3& spawn,
                                                         const Target& target);

// Follows a line that its proxy body took, and from there heads straight at the target. It tries several speeds.
[[nodiscard]] std::optional<CreatureRun> run_along(const Environment& environment, const Vec3& spawn,
                                                   std::vector<Vec3> line, const Target& target);

}  // namespace levelproof
