// The tour passes by small rooms, but the player must go wherever something is to be fetched.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

// The last seconds of a run to each of the player's markers at which the camera has no room.
[[nodiscard]] std::vector<std::vector<BodyState>> runs_into_nooks(Workspace& workspace);

}  // namespace levelproof
