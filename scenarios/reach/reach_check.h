// The `reach` check tests that the player can get everywhere that it must, and nowhere that it must not.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

[[nodiscard]] Check reach_check();

// The level's ground as this check finds it, with every door open that has a key.
[[nodiscard]] const OpenGround& open_ground(Workspace& workspace);

}  // namespace levelproof
