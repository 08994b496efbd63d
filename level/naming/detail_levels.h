#pragma once

#include "level/scene.h"

namespace levelproof {

// For each node, how far its `_LODn`, or an ancestor's, lies below the most detailed of the same object. That is a
// sibling with the same name before the `_LODn`, or with just that name, whose `bounds` overlap its own.
[[nodiscard]] std::vector<int> detail_levels_of(const std::vector<SceneNode>& nodes, const std::vector<Box>& bounds);

}  // namespace levelproof
