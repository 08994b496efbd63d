// The `reach` check: whether the player can get everywhere it must, and nowhere that it must not.
#pragma once

#include "scenarios/check.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

[[nodiscard]] Check reach_check();

// The level's ground as this check finds it, with every door open that has a key.
[[nodiscard]] const OpenGround& open_ground(Workspace& workspace);

}  // namespace levelproof
