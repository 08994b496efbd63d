// Finds poses from which an enemy shows through a gap that is too narrow for the reach model's own poses to fall into.
#pragma once

#include <vector>

#include "agents/reach/model.h"

namespace levelproof {

// At most one pose for each component, from which the body can attack the target. A gap of any width is bounded by the
// edges of triangles, so the lines of sight that are tried graze those edges.
[[nodiscard]] std::vector<BodyState> vantages_through_gaps(ReachModel& model, const Target& target);

}  // namespace levelproof
