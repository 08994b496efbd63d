#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// A target that is cut off has no route. This records the player's way up to the obstacle instead, for the first few.
// It adds to the workspace's solver, so it must come after every check.
void record_approaches(Workspace& workspace, Report& report);

}  // namespace levelproof
