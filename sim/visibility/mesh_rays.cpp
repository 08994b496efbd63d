#include "sim/visibility/mesh_rays.h"

#include "level/mesh/topology.h"

namespace levelproof {
namespace {

RayScene scene_of_meshes(const RayDevice& device, const Level& level, const std::vector<int>& meshes) {
  // A terrain is one huge mesh, and need not be copied.
  Shape joined;
  if (meshes.size() > 1) {
    std::size_t vertices = 0;
    for (const int mesh : meshes) vertices += level.meshes[mesh].shape.vertices.size();
    joined.vertices.reserve(vertices);
    for (const int mesh : meshes) append(joined, level.meshes[mesh].shape);
  }
  const Shape& shape = meshes.size() == 1 ? level.meshes[meshes.front()].shape : joined;
  return {device, shape, meshes.empty() ? Vec3{} : bounds_of(shape).centre()};
}

}  // namespace

MeshRays::MeshRays(const RayDevice& device, const Level& level, std::vector<int> meshes)
    : RayScene(scene_of_meshes(device, level, meshes)), meshes_(std::move(meshes)) {
  for (int slot = 0; slot < std::ssize(meshes_); ++slot) {
    first_triangles_.push_back(static_cast<int>(slots_.size()));
    slots_.resize(slots_.size() + level.meshes[meshes_[slot]].shape.triangles.size(), slot);
  }
}

std::shared_ptr<const MeshRays> RayScenes::of_listed(const Level& level, const std::vector<int>& meshes) const {
  std::unique_lock lock(store_->mutex);
  Once<MeshRays>& scene = store_->scenes[meshes];
  lock.unlock();
  return {store_, &scene.get([&] { return MeshRays(store_->device, level, meshes); })};
}

}  // namespace levelproof
