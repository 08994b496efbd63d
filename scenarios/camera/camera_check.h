// The `camera` check: whether a camera can follow the player everywhere.
#pragma once

#include "agents/camera/rig.h"
#include "scenarios/check.h"
#include "sim/visibility/lens.h"

namespace levelproof {

[[nodiscard]] Check camera_check();

// The camera at each of the player's states.
[[nodiscard]] std::vector<CameraState> film(CameraRig& rig, const std::vector<BodyState>& leg);
// The camera at each tick of each leg of the tour. It is filmed once, here or by the check.
[[nodiscard]] const std::vector<std::vector<Pose>>& camera_paths_of(Workspace& workspace);

}  // namespace levelproof
