// Works out each node's level of detail from `_LODn` suffixes.
#pragma once

#include "level/scene.h"

namespace levelproof {

// For each node, how many levels its `_LODn`, or an ancestor's, lies below the most detailed version of the object.
// Versions are siblings whose `bounds` overlap and whose names are the same without the `_LODn`.
[[nodiscard]] std::vector<int> detail_levels_of(const std::vector<SceneNode>& nodes, const std::vector<Box>& bounds);

}  // namespace levelproof
