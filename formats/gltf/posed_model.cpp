#include "formats/gltf/posed_model.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/gltf/document.h"
#include "formats/gltf/primitive.h"

namespace levelproof {
namespace {

// A vertex counts once for each morph target that moves it, and for each set of its joints and of their weights.
constexpr ImportLimit deformed_vertex_limit{500e6, "morphed and skinned vertices"};
constexpr int joints_per_set = 4;

}  // namespace

PosedModel::PosedModel(const tinygltf::Model& model)
    : model_(model),
      nodes_(placed_nodes(model)),
      scene_size_(static_cast<int>(nodes_.size())),
      numbers_(model.nodes.size()),
      animations_(read_animations(model)) {
  nodes_ = with_unplaced_nodes(model, std::move(nodes_));
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    const PlacedNode& placed = nodes_[node];
    numbers_[placed.node] = node;
    const auto animated = animations_.transforms.find(placed.node);
    rig_.add_node(placed.parent, placed.transform, local_transform(source_of(node)),
                  animated == animations_.transforms.end() ? std::nullopt : std::optional(animated->second));
  }
}

int PosedModel::number_of(int model_node) const { return gltf_item(numbers_, model_node, "node"); }

DeformableMesh PosedModel::read(int node, const tinygltf::Primitive& primitive) {
  const tinygltf::Node& source = source_of(node);
  return with_error_context(fmt::format("node '{}'", source.name), [&] {
    const std::vector<double>& weights = source.weights.empty() ? model_.meshes[source.mesh].weights : source.weights;
    DeformableMesh mesh = morphed(primitive, weights, animations_.weights[nodes_[node].node]);
    if (source.skin >= 0 && !mesh.shape.triangles.empty()) add_skin(mesh, primitive, source.skin);
    return mesh;
  });
}

DeformableMesh PosedModel::read(const tinygltf::Mesh& mesh, const tinygltf::Primitive& primitive,
                                const std::vector<double>& weights) {
  return morphed(primitive, weights.empty() ? mesh.weights : weights, {});
}

std::vector<double> PosedModel::read_for_vertices(int accessor, int width, const DeformableMesh& mesh) {
  require_within(deformed_vertex_limit, deformed_vertices_ += static_cast<double>(mesh.shape.vertices.size()));
  std::vector<double> values = read_accessor(model_, accessor, width);
  if (values.size() != mesh.shape.vertices.size() * width)
    throw InputError(fmt::format("accessor {} must have one element for each vertex of its mesh", accessor));
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw InputError(fmt::format("accessor {} has a value that is not a finite number", accessor));
  return values;
}

DeformableMesh PosedModel::morphed(const tinygltf::Primitive& primitive, const std::vector<double>& weights,
                                   const std::vector<std::pair<double, double>>& animated) {
  DeformableMesh mesh{read_primitive(model_, primitive)};
  for (std::size_t i = 0; i < primitive.targets.size() && !mesh.shape.triangles.empty(); ++i) {
    const double posed = i < weights.size() ? weights[i] : 0;
    MorphWeight weight{posed, posed, posed};
    // A pointer may animate one weight alone, which is then taken for any of them.
    if (!animated.empty()) {
      const auto [least, most] = animated[std::min(i, animated.size() - 1)];
      weight = {posed, std::min(posed, least), std::max(posed, most)};
    }
    const auto positions = primitive.targets[i].find("POSITION");
    if (positions == primitive.targets[i].end() || (weight.least == 0 && weight.most == 0)) continue;
    const std::vector<double> xyz = read_for_vertices(positions->second, 3, mesh);
    std::vector<Vec3> offsets;
    for (std::size_t at = 0; at < xyz.size(); at += 3) offsets.push_back({xyz[at], xyz[at + 1], xyz[at + 2]});
    mesh.add_morph_target(offsets, weight);
  }
  return mesh;
}

const std::vector<Joint>& PosedModel::joints_of(int skin) {
  const auto [entry, is_new] = skins_.try_emplace(skin);
  if (!is_new) return entry->second;
  const tinygltf::Skin& source = gltf_item(model_.skins, skin, "skin");
  for (const int node : source.joints) entry->second.push_back({number_of(node)});
  if (source.inverseBindMatrices < 0) return entry->second;
  const std::vector<double> matrices = read_accessor(model_, source.inverseBindMatrices, 16);
  if (matrices.size() < 16 * source.joints.size())
    throw InputError(fmt::format("skin {} has fewer inverse bind matrices than joints", skin));
  for (std::size_t i = 0; i < source.joints.size(); ++i)
    entry->second[i].inverse_bind = Eigen::Affine3d(Eigen::Matrix4d(&matrices[16 * i]));
  return entry->second;
}

// The mesh gets only the joints that it uses, since one skin may serve a great many primitives.
void PosedModel::add_skin(DeformableMesh& mesh, const tinygltf::Primitive& primitive, int skin) {
  const std::vector<Joint>& joints = joints_of(skin);
  std::map<double, std::size_t> used;
  for (int set = 0;; ++set) {
    const auto joint_set = primitive.attributes.find(fmt::format("JOINTS_{}", set));
    const auto weight_set = primitive.attributes.find(fmt::format("WEIGHTS_{}", set));
    if (joint_set == primitive.attributes.end() || weight_set == primitive.attributes.end()) return;
    const std::vector<double> indices = read_for_vertices(joint_set->second, joints_per_set, mesh);
    const std::vector<double> weights = read_for_vertices(weight_set->second, joints_per_set, mesh);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (weights[i] <= 0) continue;
      if (indices[i] < 0 || indices[i] >= static_cast<double>(joints.size()))
        throw InputError(
            fmt::format("a vertex uses joint {}, but skin {} has only {}", indices[i], skin, joints.size()));
      const auto [entry, is_new] = used.try_emplace(indices[i], mesh.joints.size());
      if (is_new) mesh.joints.push_back(joints[static_cast<std::size_t>(indices[i])]);
      mesh.influences.push_back({i / joints_per_set, entry->second, weights[i]});
    }
  }
}

}  // namespace levelproof
