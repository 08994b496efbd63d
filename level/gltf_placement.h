// Where a glTF file's nodes lie, for code that must get from a level's meshes back to the file.
#pragma once

#include <tiny_gltf.h>

#include <Eigen/Geometry>
#include <vector>

namespace levelproof {

struct PlacedNode {
  int node = 0;     // index into the model's nodes
  int parent = -1;  // index into the same list
  Eigen::Affine3d transform;
  std::vector<Eigen::Affine3d> instances;  // of its mesh, within the node
};

// In the order of the nodes that import_gltf gives, for a model that it has accepted.
[[nodiscard]] std::vector<PlacedNode> placed_nodes(const tinygltf::Model& model);

}  // namespace levelproof
