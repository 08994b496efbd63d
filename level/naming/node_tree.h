// Derives unique names, subtree bounds and merged shapes from a scene's node hierarchy.
#pragma once

#include "level/scene.h"

namespace levelproof {

// Each node's own name, or its path where names repeat, numbered where paths repeat too.
[[nodiscard]] std::vector<std::string> unique_names(const std::vector<SceneNode>& nodes);

// The bounds of each node's meshes together with those of its descendants. Triggers are left out.
[[nodiscard]] std::vector<Box> subtree_bounds(const std::vector<SceneNode>& nodes);

struct NodeTree {
  explicit NodeTree(const std::vector<SceneNode>& scene_nodes);

  // The node and its descendants, parents first, without each descendant that `is_left_out` and its own descendants.
  [[nodiscard]] std::vector<int> subtree(int node, const std::function<bool(int)>& is_left_out) const;

  const std::vector<SceneNode>& nodes;
  std::vector<std::string> names;  // unique
  std::vector<Box> bounds;         // of each subtree
  std::vector<std::vector<int>> children;
};

// Whether the node has an origin of its own. One that lies at its parent's, or at zero, may never have been placed.
[[nodiscard]] bool is_placed(const NodeTree& tree, int node);

// The middle of the bounds of its meshes, or its origin if it has none.
[[nodiscard]] Vec3 place_of(const SceneNode& node, const Box& bounds);

// The bounds of the node's own parts.
[[nodiscard]] Box own_bounds_of(const SceneNode& node);

// Merges the node's own parts into one shape.
[[nodiscard]] Shape shape_of(const SceneNode& node);

// Throws InputError if one of these extras has an invalid value.
void require_valid(const SceneNode& node, std::initializer_list<const char*> keys);

// Whether its role comes from its extras, a pattern or a sidecar, and so is surely meant.
inline bool has_given_role(const SceneNode& node) { return !node.extras.role.empty() && !node.is_role_respelt; }

inline const std::string& role_or_name_of(const SceneNode& node) {
  return node.extras.role.empty() ? node.name : node.extras.role;
}

}  // namespace levelproof
