// The `camera` check: whether a camera can follow the player everywhere.
#pragma once

#include "agents/camera_rig.h"
#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check camera_check();

// The camera at each of the player's states.
[[nodiscard]] std::vector<CameraState> film(CameraRig& rig, const std::vector<BodyState>& leg);

}  // namespace levelproof
