// Poses the meshes of a scene of Assimp's by their skins, and by the motion that its importer found.
#pragma once

#include <map>
#include <string>

#include "formats/posing/rig.h"

struct aiMesh;
struct aiNode;
struct aiScene;

namespace levelproof {

// Assimp gives an FBX node's pivots and offsets to nodes of their own, with this in their names.
inline constexpr std::string_view pivot_mark = "_$AssimpFbx$_";

// Whether it is one of those that move a node's mesh, but not its children.
[[nodiscard]] bool is_mesh_offset(const aiNode& node);

// What the importer found out itself, because Assimp does not say it.
struct FileMotion {
  std::map<std::string, TransformRange> transforms{};  // within its parent, by the name of each animated node
  bool has_morph_weights = false;                      // some morph target has a weight, or is given one
  std::map<std::string, Box>
      morph_offsets{};  // by mesh name: how far morph targets that Assimp did not get may take a vertex
  // Collada's skins are in world space, but some exporters expect the transform of the mesh's node on top.
  bool may_move_skins_with_node = false;
};

// Its nodes are all of Assimp's but the root, each before its children, and in the order of the file. The
// importer has made their names unique.
class AssimpRig {
 public:
  struct Node {
    const aiNode* source;
    int parent;
    Eigen::Affine3d world;
  };

  // `root` takes the place of the transform of Assimp's root, which is its own change of units and axes.
  AssimpRig(const aiScene& file, const Eigen::Affine3d& root, FileMotion motion);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

  // `shape` has the mesh's vertices. Assimp loses the weights of morph targets, so if the file has any, the shape stays
  // as it is, and its swept box holds every target. `before_skin` is FBX's offset of a mesh within its node.
  [[nodiscard]] PosedShape pose(const aiMesh& mesh, Shape shape, int node, const Eigen::Affine3d& before_skin) const;

 private:
  [[nodiscard]] std::optional<TransformRange> range_of(const Node& node) const;

  Eigen::Affine3d root_;
  FileMotion motion_;
  std::vector<Node> nodes_;
  std::map<std::string, int> by_name_;
  NodeRig rig_;
};

}  // namespace levelproof
