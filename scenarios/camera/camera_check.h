// The `camera` check runs the camera rig along the player's tour, and reports clipping, lost sight and jitter.
#pragma once

#include "agents/camera/rig.h"

namespace levelproof {

// Runs the rig behind the player, and returns the camera at each of the player's states.
[[nodiscard]] std::vector<CameraState> simulate_camera(CameraRig& rig, const std::vector<BodyState>& leg);

}  // namespace levelproof
