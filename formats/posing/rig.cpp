#include "formats/posing/rig.h"

#include <cassert>

#include "formats/transform.h"

namespace levelproof {
namespace {

constexpr double weight_noise = 1e-4;

Box places_of(const DeformableMesh& mesh, std::size_t vertex) {
  const Vec3& point = mesh.shape.vertices[vertex];
  if (mesh.morph_offsets.empty()) return {point, point};
  return {point + mesh.morph_offsets[vertex].min, point + mesh.morph_offsets[vertex].max};
}

}  // namespace

void DeformableMesh::add_morph_target(const std::vector<Vec3>& offsets, const MorphWeight& weight) {
  assert(offsets.size() == shape.vertices.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) shape.vertices[i] += offsets[i] * weight.posed;
  const auto is_zero = [](const Vec3& offset) { return offset == Vec3{}; };
  if (weight.most - weight.least <= weight_noise || std::ranges::all_of(offsets, is_zero)) return;
  morph_offsets.resize(offsets.size(), {{}, {}});
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    Box range;
    for (const double end : {weight.least, weight.most}) range.add(offsets[i] * (end - weight.posed));
    morph_offsets[i] = {morph_offsets[i].min + range.min, morph_offsets[i].max + range.max};
  }
}

void NodeRig::add_node(int parent, const Eigen::Affine3d& world, const Eigen::Affine3d& local,
                       const std::optional<TransformRange>& animated) {
  assert(parent < std::ssize(nodes_));
  const Node above = parent < 0 ? Node{Eigen::Affine3d::Identity(), std::nullopt} : nodes_[parent];
  nodes_.push_back({world, std::nullopt});
  if (animated || above.range)
    nodes_.back().range = above.range.value_or(TransformRange(above.world)) * animated.value_or(TransformRange(local));
}

PosedShape NodeRig::pose(const DeformableMesh& mesh, int node, const Eigen::Affine3d& within) const {
  const Eigen::Affine3d transform = nodes_[node].world * within;
  const bool is_skinned = !mesh.influences.empty();
  PosedShape posed{is_skinned ? skinned(mesh, transform) : transformed(mesh.shape, transform)};
  const auto is_animated = [&](const Influence& on) { return nodes_[mesh.joints[on.joint].node].range.has_value(); };
  const bool is_carried =
      is_skinned ? std::ranges::any_of(mesh.influences, is_animated) : nodes_[node].range.has_value();
  if (is_carried || !mesh.morph_offsets.empty()) posed.swept = swept_by(mesh, {node, within});
  return posed;
}

// Linear blend skinning. Weights are divided by their sum, which quantised ones miss by a little.
Shape NodeRig::skinned(const DeformableMesh& mesh, const Eigen::Affine3d& unskinned) const {
  std::vector<Eigen::Affine3d> transforms;
  transforms.reserve(mesh.joints.size());
  for (const Joint& joint : mesh.joints) transforms.push_back(nodes_[joint.node].world * joint.inverse_bind);
  Shape shape = mesh.shape;
  std::vector<Vec3> sums(shape.vertices.size());
  std::vector<double> weights(shape.vertices.size());
  for (const Influence& influence : mesh.influences) {
    sums[influence.vertex] +=
        transformed(shape.vertices[influence.vertex], transforms[influence.joint]) * influence.weight;
    weights[influence.vertex] += influence.weight;
  }
  for (std::size_t i = 0; i < sums.size(); ++i)
    shape.vertices[i] = weights[i] > 0 ? sums[i] / weights[i] : transformed(shape.vertices[i], unskinned);
  if (transforms[mesh.influences.front().joint].linear().determinant() < 0) flip_winding(shape);
  return shape;
}

// A skinned vertex lies between the places that its joints give it, so a box round those holds it. The vertices without
// a joint follow `own`.
Box NodeRig::swept_by(const DeformableMesh& mesh, const Joint& own) const {
  std::vector<Joint> joints = mesh.joints;
  joints.push_back(own);
  std::vector<TransformRange> binds;
  binds.reserve(joints.size());
  for (const Joint& joint : joints) binds.emplace_back(joint.inverse_bind);
  std::vector<Box> carried(joints.size());
  std::vector<bool> has_joint(mesh.shape.vertices.size());
  for (const Influence& influence : mesh.influences) {
    carried[influence.joint].add(binds[influence.joint] * places_of(mesh, influence.vertex));
    has_joint[influence.vertex] = true;
  }
  for (std::size_t vertex = 0; vertex < has_joint.size(); ++vertex) {
    if (!has_joint[vertex]) carried.back().add(binds.back() * places_of(mesh, vertex));
  }
  Box swept;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const Node& node = nodes_[joints[i].node];
    swept.add(node.range.value_or(TransformRange(node.world)) * carried[i]);
  }
  return swept;
}

void add_posed_part(SceneNode& node, ScenePart part, const std::optional<Box>& swept) {
  if (swept && !node.swept) {
    node.swept.emplace();
    for (const ScenePart& still : node.parts) node.swept->add(bounds_of(still.shape));
  }
  if (node.swept) node.swept->add(swept ? *swept : bounds_of(part.shape));
  node.parts.push_back(std::move(part));
}

}  // namespace levelproof
