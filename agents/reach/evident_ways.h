// Reads off the space grid which ground has an evident way on, so that the body need not try it: the top of a boulder
// is no trap, whether or not it can be reached.
//
// A way is evident if it is short and straight, the body surely fits all along it, and it takes well under a full jump.
#pragma once

#include "agents/reach/model.h"

namespace levelproof {

enum class SafeEnding : std::uint8_t { AtEnds, AtEndsOrInDeath };

// Those of the components from which evident ways, or the moves of the graph, lead to one of the `ends`.
[[nodiscard]] std::vector<int> with_evident_way(const ReachModel& model, const std::vector<int>& components,
                                                const std::vector<int>& ends, SafeEnding ending = SafeEnding::AtEnds);

}  // namespace levelproof
