// Derives unique names, subtree bounds and merged shapes from a scene's node hierarchy.
#pragma once

#include "level/scene.h"

namespace levelproof {

// Each node's own name, or its path where names repeat, numbered where paths repeat too.
[[nodiscard]] std::vector<std::string> unique_names(const std::vector<SceneNode>& nodes);

// The bounds of each node's meshes together with those of its descendants. Triggers are left out.
[[nodiscard]] std::vector<Box> subtree_bounds(const std::vector<SceneNode>& nodes);

// Merges the node's own parts into one shape.
[[nodiscard]] Shape shape_of(const SceneNode& node);

inline const std::string& role_or_name_of(const SceneNode& node) {
  return node.extras.role.empty() ? node.name : node.extras.role;
}

}  // namespace levelproof
