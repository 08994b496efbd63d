// The `camera` check: whether a camera can follow the player everywhere.
#pragma once

#include "agents/camera_rig.h"
#include "scenarios/check.h"
#include "sim/lens.h"

namespace levelproof {

[[nodiscard]] Check camera_check();

// The camera at each of the player's states.
[[nodiscard]] std::vector<CameraState> film(CameraRig& rig, const std::vector<BodyState>& leg);
[[nodiscard]] std::vector<Pose> poses_of(const std::vector<CameraState>& frames);

}  // namespace levelproof
