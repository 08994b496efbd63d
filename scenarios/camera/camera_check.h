// The `camera` check runs the camera rig along the player's tour, and reports clipping, lost sight and jitter.
#pragma once

#include "agents/camera/rig.h"
#include "scenarios/check.h"
#include "sim/visibility/lens.h"

namespace levelproof {

[[nodiscard]] Check camera_check();

// Runs the rig behind the player, and returns the camera at each of the player's states.
[[nodiscard]] std::vector<CameraState> simulate_camera(CameraRig& rig, const std::vector<BodyState>& leg);
// The camera at each tick of each leg of the tour. It is simulated once, here or by the check.
[[nodiscard]] const std::vector<std::vector<Pose>>& camera_paths_of(Workspace& workspace);

}  // namespace levelproof
