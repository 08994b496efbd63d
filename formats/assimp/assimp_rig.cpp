#include "formats/assimp/assimp_rig.h"

#include <assimp/scene.h>

#include <span>

namespace levelproof {
namespace {

constexpr double same_place_share = 1e-5;

Eigen::Affine3d affine_of(const aiMatrix4x4& m) {
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  transform.affine() << m.a1, m.a2, m.a3, m.a4, m.b1, m.b2, m.b3, m.b4, m.c1, m.c2, m.c3, m.c4;
  return transform;
}

TransformRange range_of(const aiNodeAnim& channel) {
  const auto vectors_of = [](std::span<const aiVectorKey> keys, double otherwise) {
    std::vector<Eigen::Vector3d> vectors;
    for (const aiVectorKey& key : keys) vectors.emplace_back(key.mValue.x, key.mValue.y, key.mValue.z);
    std::erase_if(vectors, [](const Eigen::Vector3d& vector) { return !vector.allFinite(); });
    if (vectors.empty()) vectors.emplace_back(otherwise, otherwise, otherwise);
    return vectors;
  };
  std::vector<Eigen::Quaterniond> rotations;
  for (const aiQuatKey& key : std::span(channel.mRotationKeys, channel.mNumRotationKeys))
    rotations.emplace_back(key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z);
  std::erase_if(rotations, [](const Eigen::Quaterniond& rotation) { return !rotation.coeffs().allFinite(); });
  if (rotations.empty()) rotations.push_back(Eigen::Quaterniond::Identity());
  return TransformRange::of_translations(vectors_of({channel.mPositionKeys, channel.mNumPositionKeys}, 0)) *
         TransformRange::of_rotations(rotations) *
         TransformRange::of_scales(vectors_of({channel.mScalingKeys, channel.mNumScalingKeys}, 1));
}

void add_animation(const aiAnimation& animation, FileMotion& motion) {
  for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
    const TransformRange range = range_of(*channel);
    motion.transforms.try_emplace(channel->mNodeName.C_Str(), range).first->second.add(range);
  }
  for (const aiMeshMorphAnim* channel : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    for (const aiMeshMorphKey& key : std::span(channel->mKeys, channel->mNumKeys)) {
      for (const double weight : std::span(key.mWeights, key.mNumValuesAndWeights))
        motion.has_morph_weights = motion.has_morph_weights || weight != 0;
    }
  }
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

AssimpRig::AssimpRig(const aiScene& file, const Eigen::Affine3d& root, FileMotion motion)
    : root_(root), motion_(std::move(motion)) {
  for (const aiAnimation* animation : std::span(file.mAnimations, file.mNumAnimations))
    add_animation(*animation, motion_);
  std::erase_if(motion_.transforms, [](const auto& entry) { return !entry.second.moves(); });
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
    std::optional<TransformRange> animated;
    if (const auto range = motion_.transforms.find(source->mName.C_Str()); range != motion_.transforms.end()) {
      animated = range->second;
      animated->add(TransformRange(local));
      if (parent < 0) animated = TransformRange(root) * *animated;
    }
    rig_.add_node(parent, nodes_.back().world, local, animated);
    push_children(*source, index);
  }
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
