// Pulls a walk over the move graph taut, as a string, before a body travels it.
#pragma once

#include <span>
#include <vector>

#include "agents/reach/model.h"

namespace levelproof {

// The corners of a short way along `line`, without its first point and with its last. The line begins on `foothold`.
// Each straight part crosses only cells in which the body stands. That makes it likely to be walkable, but no more.
[[nodiscard]] std::vector<Vec3> taut_corners(const ReachModel& model, CharacterController& controller, int foothold,
                                             std::span<const Vec3> line);

}  // namespace levelproof
