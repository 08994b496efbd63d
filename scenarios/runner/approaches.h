// Records the player's walk up to the obstacle for the first few unreachable targets, which have no route to show.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// This adds poses to the workspace's reach solver, so it must run after every check.
void record_approaches(Workspace& workspace, Report& report);

}  // namespace levelproof
