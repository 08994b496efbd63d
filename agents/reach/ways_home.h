// Sorts out the ground that the body might get to by whether it could get home from there. Only for the rest need
// anybody ask the way in.
#pragma once

#include "agents/reach/evident_ways.h"
#include "agents/reach/solver.h"

namespace levelproof {

// Returns those of the components from which no way to one of the `homes` is evident, or soon travelled.
[[nodiscard]] std::vector<int> with_no_way_home(ReachSolver& solver, const std::vector<int>& components,
                                                const std::vector<int>& homes, SafeEnding ending = SafeEnding::AtEnds);

}  // namespace levelproof
