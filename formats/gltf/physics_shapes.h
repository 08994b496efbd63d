// Builds the triangles of a glTF's physics shapes: those of OMI_physics_shape and OMI_collider, of KHR_implicit_shapes
// and the older KHR_collision_shapes, and the meshes that KHR_physics_rigid_bodies names itself.
#pragma once

#include <functional>

#include "formats/gltf/posed_model.h"

namespace levelproof {

// The two families of extensions differ in their default sizes.
enum class PhysicsFamily : std::uint8_t { Omi, Khronos };

// Builds a shape in world space. It is called only once all the file's shapes are known to be within the limits.
using ShapeBuilder = std::function<PosedShape()>;

// Its functions and their builders throw an InputError for a broken shape. It must outlive the builders.
class PhysicsShapes {
 public:
  // `level_bounds` says how far an endless plane must reach.
  PhysicsShapes(PosedModel& file, const Box& level_bounds);

  // `shape` is an item of the file's list of shapes.
  [[nodiscard]] ShapeBuilder of_listed(const tinygltf::Value& shape, PhysicsFamily family, int owner, bool is_hull);
  [[nodiscard]] ShapeBuilder of_mesh(int mesh, const std::vector<double>& weights, int owner, bool is_hull);
  // The meshes of a node of the model and of its descendants, placed as if that node were the owner.
  [[nodiscard]] ShapeBuilder of_subtree(int model_node, int owner, bool is_hull);

  [[nodiscard]] bool has_endless_floor() const { return has_endless_floor_; }

 private:
  ShapeBuilder of_triangles(Shape shape, int owner);
  // Calls `visit(node, transform)` for each node of a subtree, with its transform within the root.
  void for_each_below(int root, const std::function<void(int, const Eigen::Affine3d&)>& visit) const;
  Shape plane_of(const tinygltf::Value& sizes, int owner);

  PosedModel& file_;
  Box level_bounds_;
  SceneCost cost_;
  std::map<std::tuple<int, std::vector<double>, bool>, DeformableMesh> meshes_;
  bool has_endless_floor_ = false;
};

// The member if it is text, and otherwise none.
[[nodiscard]] std::string word_in(const tinygltf::Value& object, const char* key);
[[nodiscard]] bool is_set(const tinygltf::Value& object, const char* key);

}  // namespace levelproof
