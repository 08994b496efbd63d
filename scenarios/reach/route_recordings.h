// Recordings of the player's own runs.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// Records the played route, and the way to each finding that has one.
void record_routes(Workspace& workspace, Report& report);

}  // namespace levelproof
