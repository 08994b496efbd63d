// Plays the player's routes once more, and keeps every tick of them.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// Those to goals come first.
[[nodiscard]] std::vector<ProvenRoute> proven_routes(Workspace& workspace, const Report& report);

}  // namespace levelproof
