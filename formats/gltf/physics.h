// Reads glTF colliders and triggers: every draft of OMI_physics_body and OMI_physics_shape, and the older OMI_collider.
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

// Adds each shape as a part of its node. If the node already has a part, the shape goes to a new child node, after all
// the file's own nodes. The part has no vertex bytes, since it is not a mesh of the file.
void add_physics(std::vector<PhysicsNode> shapes, Scene& scene);

}  // namespace levelproof
