#pragma once

#include "scenarios/runner/playback.h"

namespace levelproof {

// The level, the marked place, the moving bodies and their cameras, in the coordinates of the user's file.
[[nodiscard]] std::string playback_glb(const Level& level, const Playback& playback);

}  // namespace levelproof
