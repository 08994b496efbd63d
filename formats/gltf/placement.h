// Flattens a glTF file's node hierarchy into world transforms, and counts its instances against the limits.
#pragma once

#include <tiny_gltf.h>

#include <Eigen/Geometry>
#include <vector>

#include "core/input_limits.h"

namespace levelproof {

struct PlacedNode {
  int node = 0;     // index into the model's nodes
  int parent = -1;  // index into the same list
  Eigen::Affine3d transform;
};

// The default scene, in the order of the nodes that import_gltf gives. It reads no buffer. Throws InputError.
[[nodiscard]] std::vector<PlacedNode> placed_nodes(const tinygltf::Model& model);

// `in_scene`, followed by the nodes outside the default scene, which may still be joints or the meshes of colliders.
[[nodiscard]] std::vector<PlacedNode> with_unplaced_nodes(const tinygltf::Model& model,
                                                          std::vector<PlacedNode> in_scene);

// The node's transform within its parent. Throws InputError.
[[nodiscard]] Eigen::Affine3d local_transform(const tinygltf::Node& node);

// One transform for each copy of the node's mesh (EXT_mesh_gpu_instancing), within the node.
[[nodiscard]] std::vector<Eigen::Affine3d> instances_of(const tinygltf::Model& model, const tinygltf::Node& node);

// Reads no buffer. Throws an InputError if a limit is exceeded.
[[nodiscard]] SceneCost cost_of(const tinygltf::Model& model, const std::vector<PlacedNode>& nodes);

}  // namespace levelproof
