#pragma once

#include "level/scene.h"

namespace levelproof {

// For each node, how far its `_LODn`, or its nearest ancestor's, lies below the most detailed of the same object.
[[nodiscard]] std::vector<int> detail_levels_of(const std::vector<SceneNode>& nodes);

}  // namespace levelproof
