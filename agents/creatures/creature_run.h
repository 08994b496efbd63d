// One creature's run to a target, which is the proof that it gets there.
#pragma once

#include "agents/character/target.h"
#include "agents/creatures/squad.h"

namespace levelproof {

// Its feet at each tick, up to the one at which it touches the target.
using CreatureRun = std::vector<Vec3>;

// By its nav grid. Nothing if the nav grid knows no way, or the creature fails to keep to it.
[[nodiscard]] std::optional<CreatureRun> run_by_nav_grid(const SquadContext& context, const Vec3& spawn,
                                                         const Target& target);

// Along a line that its stand-in took, and from there straight at the target. It tries at several speeds.
[[nodiscard]] std::optional<CreatureRun> run_along(const Environment& environment, const Vec3& spawn,
                                                   std::vector<Vec3> line, const Target& target);

}  // namespace levelproof
