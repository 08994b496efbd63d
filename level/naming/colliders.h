// Decides which of a scene's meshes are colliders, and whether only those are solid.
#pragma once

#include "level/naming/engine_names.h"
#include "level/profile/import_rules.h"
#include "level/scene.h"

namespace levelproof {

[[nodiscard]] inline bool is_collider(MeshUse use) { return use == MeshUse::Collider || use == MeshUse::DrawnCollider; }

struct NodeUse {
  MeshUse use = MeshUse::Plain;
  bool is_replaced = false;     // it is not solid itself, as when a hull or its colliders are in its place
  bool holds_collider = false;  // it or a descendant is one
  std::string rule{};
  bool stands_for_drawn = false;  // it is solid in the place of a drawn mesh, and so stops shots
  bool is_character = false;      // it goes where the character goes, and so hides nothing
};

struct ColliderPlan {
  std::vector<NodeUse> nodes;
  bool only_colliders = false;
};

// Appends convex hulls as new nodes, and a note that says which rule applies, and takes characters' colliders away. No
// node is removed or moved, because `Mesh::object` is a node index. Throws InputError if the rules require colliders
// and there are none.
[[nodiscard]] ColliderPlan plan_colliders(Scene& scene, const ImportRules& rules);

}  // namespace levelproof
