// Finds the places where a crate could do harm although no single push takes it there: pits, and narrow passages.
#pragma once

#include "agents/reach/solver.h"

namespace levelproof {

// The few that are nearest to a crate. The passages are those on the proven ways from `start` to the goals.
[[nodiscard]] std::vector<Vec3> snares_for_crates(const Level& level, ReachSolver& solver, int start,
                                                  std::span<const int> goals);

}  // namespace levelproof
