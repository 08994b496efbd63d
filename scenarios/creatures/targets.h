#pragma once

#include "scenarios/creatures/population.h"

namespace levelproof {

// Lists the spawns and goals of one body among the report's targets, and adds `spawn-blocked` and `unreachable`.
void check_creature_targets(Workspace& workspace, const Population& population, const Species& species,
                            CheckResult& output);

}  // namespace levelproof
