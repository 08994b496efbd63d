#include "formats/assimp/assimp_rig.h"

#include <assimp/scene.h>

#include <span>

namespace levelproof {
namespace {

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

AssimpRig::AssimpRig(const aiScene& file, const Eigen::Affine3d& root, FileMotion motion) : motion_(std::move(motion)) {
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
    const Node above = parent < 0 ? Node{nullptr, -1, root, 0} : nodes_[parent];
    nodes_.push_back({source, parent, above.world * local, above.depth + 1});
    by_name_[source->mName.C_Str()].push_back(index);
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

int AssimpRig::shared_depth(int first, int second) const {
  while (first != second && first >= 0 && second >= 0) {
    int& deeper = nodes_[first].depth >= nodes_[second].depth ? first : second;
    deeper = nodes_[deeper].parent;
  }
  return first == second && first >= 0 ? nodes_[first].depth : 0;
}

// A bone knows its node only by name. Where names repeat, it is the node's nearest relative, which comes just before or
// after it. The two results differ if both are as near. They are -1 if no node has the name.
std::pair<int, int> AssimpRig::joints_named(const std::string& name, int node) const {
  const auto named = by_name_.find(name);
  if (named == by_name_.end()) return {-1, -1};
  const std::vector<int>& all = named->second;
  const auto next = std::ranges::lower_bound(all, node);
  const int after = next == all.end() ? all.back() : *next;
  const int before = next == all.begin() ? all.front() : *std::prev(next);
  const int lead = shared_depth(before, node) - shared_depth(after, node);
  return {lead >= 0 ? before : after, lead > 0 ? before : after};
}

PosedShape AssimpRig::pose(const aiMesh& mesh, Shape shape, int node, const Eigen::Affine3d& before_skin) const {
  DeformableMesh deformable{std::move(shape)};
  if (motion_.has_morph_weights) add_morph_targets(mesh, deformable);
  if (const auto offsets = motion_.morph_offsets.find(mesh.mName.C_Str()); offsets != motion_.morph_offsets.end())
    deformable.morph_offsets.assign(deformable.shape.vertices.size(), offsets->second);
  std::vector<int> other_joints;
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const auto [joint, other] = joints_named(bone->mName.C_Str(), node);
    if (joint < 0) continue;
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      if (weight.mWeight > 0 && weight.mVertexId < deformable.shape.vertices.size())
        deformable.influences.push_back({weight.mVertexId, deformable.joints.size(), weight.mWeight});
    }
    deformable.joints.push_back({joint, affine_of(bone->mOffsetMatrix) * before_skin});
    other_joints.push_back(other);
  }
  PosedShape posed = rig_.pose(deformable, node);
  if (std::ranges::equal(deformable.joints, other_joints, {}, &Joint::node)) return posed;
  // The skin may follow either of two skeletons, so it may be in either place.
  for (std::size_t i = 0; i < other_joints.size(); ++i) deformable.joints[i].node = other_joints[i];
  const PosedShape other = rig_.pose(deformable, node);
  posed.swept = posed.swept.value_or(bounds_of(posed.shape));
  posed.swept->add(other.swept.value_or(bounds_of(other.shape)));
  return posed;
}

}  // namespace levelproof
