// Pairs each of Unreal's colliders with the mesh that it is named after, as `UCX_SM_Wall_01` is after `SM_Wall`.
#pragma once

#include <map>

#include "level/scene.h"

namespace levelproof {

class ColliderOwners {
 public:
  // The nodes must outlive it. Those that are added to them later own nothing.
  explicit ColliderOwners(const std::vector<SceneNode>& nodes);

  // `rest` is the collider's plain name without its prefix. Of several nodes with that name, the collider's parent owns
  // it, or else the nearest. Gives -1 if there is none.
  [[nodiscard]] int owner_of(int collider, const std::string& rest) const;

  // For each node, whether it draws one of these owners: as the owner itself, as one of its levels of detail, or as
  // the nameless child that holds its mesh.
  [[nodiscard]] std::vector<bool> meshes_of(const std::vector<int>& owners) const;

 private:
  [[nodiscard]] int nearest_of(const std::vector<int>& candidates, const Vec3& point) const;

  const std::vector<SceneNode>& nodes_;
  std::vector<Box> bounds_;
  std::vector<std::string> stems_;                   // each node's plain name without `_LODn`
  std::map<std::string, std::vector<int>> by_name_;  // of the node or its mesh; in the order of their centres along x
};

}  // namespace levelproof
