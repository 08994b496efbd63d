// Exports a replayed finding as an animated GLB. It holds the level, a mark at the finding, the moving bodies and their
// cameras, in the coordinates of the user's file.
#pragma once

#include "scenarios/runner/playback.h"

namespace levelproof {

[[nodiscard]] std::string playback_glb(const Level& level, const Playback& playback);

}  // namespace levelproof
