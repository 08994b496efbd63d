#include "formats/assimp/assimp_rig.h"

#include <assimp/scene.h>

#include <span>

namespace levelproof {
namespace {

constexpr std::string_view mesh_offset_mark = "_$AssimpFbx$_Geometric";
constexpr double same_place_share = 1e-5;

Eigen::Affine3d affine_of(const aiMatrix4x4& m) {
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  transform.affine() << m.a1, m.a2, m.a3, m.a4, m.b1, m.b2, m.b3, m.b4, m.c1, m.c2, m.c3, m.c4;
  return transform;
}

std::string model_name_of(const aiNode& node) {
  const std::string name = node.mName.C_Str();
  return name.substr(0, name.find(pivot_mark));
}

void add_morph_targets(const aiMesh& source, DeformableMesh& mesh) {
  for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
    if (target->mVertices == nullptr || target->mNumVertices != mesh.shape.vertices.size()) continue;
    std::vector<Vec3> offsets;
    for (const aiVector3D& point : std::span(target->mVertices, target->mNumVertices))
      offsets.push_back(Vec3{point.x, point.y, point.z} - mesh.shape.vertices[offsets.size()]);
    if (std::ranges::all_of(offsets, is_finite)) mesh.add_morph_target(offsets, {.most = 1});
  }
}

}  // namespace

bool is_mesh_offset(const aiNode& node) {
  return std::string_view(node.mName.C_Str()).find(mesh_offset_mark) != std::string::npos;
}

AssimpRig::AssimpRig(const aiScene& file, const Eigen::Affine3d& root, FileMotion motion)
    : root_(root), motion_(std::move(motion)) {
  std::vector<std::pair<const aiNode*, int>> pending;
  const auto push_children = [&](const aiNode& node, int index) {
    for (unsigned i = node.mNumChildren; i-- > 0;) pending.emplace_back(node.mChildren[i], index);
  };
  for (push_children(*file.mRootNode, -1); !pending.empty();) {
    const auto [source, parent] = pending.back();
    pending.pop_back();
    const int index = static_cast<int>(nodes_.size());
    const Eigen::Affine3d local = affine_of(source->mTransformation);
    nodes_.push_back({source, parent, (parent < 0 ? root : nodes_[parent].world) * local});
    by_name_.try_emplace(source->mName.C_Str(), index);
    rig_.add_node(parent, nodes_.back().world, local, range_of(nodes_.back()));
    push_children(*source, index);
  }
}

// The first of an animated model's pivot nodes takes its whole range, and the others then do nothing.
std::optional<TransformRange> AssimpRig::range_of(const Node& node) const {
  const std::string name = model_name_of(*node.source);
  const auto range = motion_.transforms.find(name);
  if (range == motion_.transforms.end() || is_mesh_offset(*node.source)) return std::nullopt;
  if (node.parent < 0) return TransformRange(root_) * range->second;
  return model_name_of(*nodes_[node.parent].source) == name ? TransformRange() : range->second;
}

PosedShape AssimpRig::pose(const aiMesh& mesh, Shape shape, int node, const Eigen::Affine3d& before_skin) const {
  DeformableMesh deformable{std::move(shape)};
  if (motion_.has_morph_weights) add_morph_targets(mesh, deformable);
  if (const auto offsets = motion_.morph_offsets.find(mesh.mName.C_Str()); offsets != motion_.morph_offsets.end())
    deformable.morph_offsets.assign(deformable.shape.vertices.size(), offsets->second);
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const auto joint = by_name_.find(bone->mName.C_Str());
    if (joint == by_name_.end()) continue;
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      if (weight.mWeight > 0 && weight.mVertexId < deformable.shape.vertices.size())
        deformable.influences.push_back({weight.mVertexId, deformable.joints.size(), weight.mWeight});
    }
    deformable.joints.push_back({joint->second, affine_of(bone->mOffsetMatrix) * before_skin});
  }
  PosedShape posed = rig_.pose(deformable, node);
  if (!motion_.may_move_skins_with_node || deformable.influences.empty()) return posed;
  const Eigen::Affine3d on_top = nodes_[node].world * root_.inverse();
  if (on_top.isApprox(Eigen::Affine3d::Identity(), same_place_share)) return posed;
  // It may be in either place, so its swept box holds both.
  posed.swept = posed.swept.value_or(bounds_of(posed.shape));
  posed.swept->add(TransformRange(on_top) * *posed.swept);
  return posed;
}

}  // namespace levelproof
