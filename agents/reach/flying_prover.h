// Tries to fly a possible path with the character controller. Success adds a move; failure proves nothing.
#pragma once

#include "agents/reach/airspace.h"

namespace levelproof {

// Adds a move from the start of the flood's path to `goal`, which is in or at the pocket, and one back if the goal is a
// pose. `heights` are those of the feet from which a target might be touched. Returns whether the body got there.
[[nodiscard]] bool prove_flight(ReachModel& model, const Airspace& airspace, int pocket, int goal,
                                const Heights& heights);

}  // namespace levelproof
