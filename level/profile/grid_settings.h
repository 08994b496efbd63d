// The keys of a profile's tables `grid` and `heightmap`.
#pragma once

#include "level/profile/assignment.h"
#include "level/profile/grid_rules.h"

namespace levelproof {

void add_grid_setters(Setters& setters, GridRules& rules);
void add_heightmap_setters(Setters& setters, HeightmapRules& rules);

}  // namespace levelproof
