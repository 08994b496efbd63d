// Puts a mesh into world space in the pose that its file gives it, by its node, its morph targets and its skin, and
// bounds the space through which the file's animations take it. glTF, FBX and Collada share it.
#pragma once

#include <optional>

#include "formats/posing/transform_range.h"
#include "level/scene.h"

namespace levelproof {

struct MorphWeight {
  double posed = 0;
  // The range that it may take, which holds `posed`.
  double least = 0;
  double most = 0;
};

struct Joint {
  int node = 0;  // index into the rig
  Eigen::Affine3d inverse_bind = Eigen::Affine3d::Identity();
};

struct Influence {
  std::size_t vertex = 0;
  std::size_t joint = 0;  // index into the mesh's joints
  double weight = 0;      // > 0
};

// A mesh in its own space.
struct DeformableMesh {
  Shape shape{};
  std::vector<Box> morph_offsets{};  // for each vertex, how far animated weights may take it; empty if there are none
  std::vector<Joint> joints{};
  std::vector<Influence> influences{};

  // `offsets` has one for each vertex.
  void add_morph_target(const std::vector<Vec3>& offsets, const MorphWeight& weight);
};

struct PosedShape {
  Shape shape{};
  std::optional<Box> swept{};  // if it moves
};

// The nodes of a file, each after its parent.
class NodeRig {
 public:
  // `animated` holds every transform that the node takes within its parent, if an animation moves it.
  void add_node(int parent, const Eigen::Affine3d& world, const Eigen::Affine3d& local,
                const std::optional<TransformRange>& animated);

  // `within` places the mesh within its node. A vertex with a joint follows its joints alone, as skinning has it.
  [[nodiscard]] PosedShape pose(const DeformableMesh& mesh, int node,
                                const Eigen::Affine3d& within = Eigen::Affine3d::Identity()) const;

 private:
  struct Node {
    Eigen::Affine3d world;
    std::optional<TransformRange> range;  // in world space, if it or an ancestor is animated
  };

  [[nodiscard]] Shape skinned(const DeformableMesh& mesh, const Eigen::Affine3d& unskinned) const;
  [[nodiscard]] Box swept_by(const DeformableMesh& mesh, const Joint& own) const;

  std::vector<Node> nodes_;
};

// Adds a part to the node, and widens the node's swept box to hold all its parts if any of them moves.
void add_posed_part(SceneNode& node, ScenePart part, const std::optional<Box>& swept);

}  // namespace levelproof
