// Casts rays against a choice of a level's meshes. Threads may share everything here.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/once.h"
#include "sim/collision/ray_scene.h"

namespace levelproof {

// A triangle of the level.
struct Face {
  int mesh = 0;
  int triangle = 0;
};

class MeshRays : public RayScene {
 public:
  MeshRays(const RayDevice& device, const Level& level, std::vector<int> meshes);

  // A hit numbers its triangle through all of them, in this order.
  [[nodiscard]] const std::vector<int>& meshes() const { return meshes_; }
  [[nodiscard]] bool is_empty() const { return slots_.empty(); }
  [[nodiscard]] Face face_of(const RayHit& hit) const {
    const int slot = slots_[hit.triangle];
    return {meshes_[slot], hit.triangle - first_triangles_[slot]};
  }

 private:
  std::vector<int> meshes_;
  std::vector<int> first_triangles_;  // by slot in `meshes_`
  std::vector<int> slots_;            // by triangle of the scene
};

// Checks differ in what they take to stop a ray, but on many levels that comes to the same meshes. This builds the
// scene of each choice once. It serves one level, and a copy shares the scenes of its original.
class RayScenes {
 public:
  // The meshes for which `is_chosen(mesh)` holds.
  template <typename IsChosen>
  [[nodiscard]] std::shared_ptr<const MeshRays> of(const Level& level, const IsChosen& is_chosen) const {
    std::vector<int> meshes;
    for (int index = 0; index < std::ssize(level.meshes); ++index) {
      if (!level.meshes[index].shape.triangles.empty() && is_chosen(level.meshes[index])) meshes.push_back(index);
    }
    return of_listed(level, meshes);
  }

 private:
  struct Store {
    RayDevice device;
    std::mutex mutex;
    std::map<std::vector<int>, Once<MeshRays>> scenes;
  };

  [[nodiscard]] std::shared_ptr<const MeshRays> of_listed(const Level& level, const std::vector<int>& meshes) const;

  std::shared_ptr<Store> store_ = std::make_shared<Store>();
};

}  // namespace levelproof
