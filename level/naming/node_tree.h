// What follows from the hierarchy of a scene's nodes.
#pragma once

#include "level/scene.h"

namespace levelproof {

// Each node's own name, or its path where names repeat, numbered where paths repeat too.
[[nodiscard]] std::vector<std::string> unique_names(const std::vector<SceneNode>& nodes);

// The bounds of each node's meshes with those of its descendants. Triggers are no meshes.
[[nodiscard]] std::vector<Box> subtree_bounds(const std::vector<SceneNode>& nodes);

// The node's own parts, as one.
[[nodiscard]] Shape shape_of(const SceneNode& node);

// What says what the node is: its role, or else its name.
inline const std::string& role_or_name_of(const SceneNode& node) {
  return node.extras.role.empty() ? node.name : node.extras.role;
}

}  // namespace levelproof
