// Colliders and triggers: OMI_physics_body with OMI_physics_shape, in each of their drafts, and the older OMI_collider.
#pragma once

#include "formats/gltf/placement.h"
#include "level/scene.h"

namespace levelproof {

struct PhysicsNode {
  int owner = 0;  // index into the placed nodes
  NodePhysics physics = NodePhysics::Collider;
  Shape shape{};  // in world space
};

// Throws InputError, also if they take the scene beyond a limit.
[[nodiscard]] std::vector<PhysicsNode> physics_nodes(const tinygltf::Model& model,
                                                     const std::vector<PlacedNode>& nodes);

// A shape becomes the part of its own node. If that has a mesh or another shape, it becomes a child, after all the
// file's own nodes. Its part has no vertex bytes, since it is no mesh of the file.
void add_physics(std::vector<PhysicsNode> shapes, Scene& scene);

}  // namespace levelproof
