// Describes a blockage for which no obstacle was found, by the nearest ground that the body does get to.
#pragma once

#include "scenarios/shared/cause_search.h"

namespace levelproof {

// `is_open` says that the body would fit through to the goal if it could fly.
[[nodiscard]] Diagnosis nearest_approach(const Level& level, const Blockage& blockage, const ComponentSet& known,
                                         int goal_node, bool is_open);

}  // namespace levelproof
