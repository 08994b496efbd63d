// Which of a scene's meshes are colliders, and whether only those are solid.
#pragma once

#include "level/naming/engine_names.h"
#include "level/profile/import_rules.h"
#include "level/scene.h"

namespace levelproof {

[[nodiscard]] inline bool is_collider(MeshUse use) { return use == MeshUse::Collider || use == MeshUse::DrawnCollider; }

struct NodeUse {
  MeshUse use = MeshUse::Plain;
  bool is_replaced = false;     // a hull is solid in its place
  bool holds_collider = false;  // it, or a descendant
  std::string rule{};
};

struct ColliderPlan {
  std::vector<NodeUse> nodes;
  bool only_colliders = false;
};

// Adds a note on the rule that applies, and hulls as new nodes. No node is removed or moved, since `Mesh::object`
// leads back to the file. Throws InputError if colliders are demanded and there are none.
[[nodiscard]] ColliderPlan plan_colliders(Scene& scene, const ImportRules& rules);

}  // namespace levelproof
