#include "formats/gltf/placement.h"

#include <fmt/core.h>

#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/gltf/primitive.h"

namespace levelproof {
namespace {

using Transform = Eigen::Affine3d;

// Each pointer is null, or has 3, 4 and 3 numbers behind it.
Transform compose(const double* translation, const double* rotation, const double* scale) {
  Transform transform = Transform::Identity();
  if (translation != nullptr) transform.translate(Eigen::Vector3d(translation));
  if (rotation != nullptr) transform.rotate(Eigen::Quaterniond(rotation).normalized());
  if (scale != nullptr) transform.scale(Eigen::Vector3d(scale));
  return transform;
}

const tinygltf::Value& instance_attributes(const tinygltf::Node& node) {
  return member(extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
}

double copies_in(const tinygltf::Model& model, const tinygltf::Node& node) {
  std::size_t copies = 1;
  for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
    if (const std::optional<int> accessor = index_in(instance_attributes(node), name))
      copies = std::max(copies, gltf_item(model.accessors, *accessor, "accessor").count);
  }
  return static_cast<double>(copies);
}

// Also rejects cycles: repeatedly removing the nodes without a parent leaves some only if there is one.
std::vector<int> parentless_nodes(const tinygltf::Model& model) {
  std::vector<int> parents(model.nodes.size());
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      (void)gltf_item(model.nodes, child, "node");
      ++parents[child];
    }
  }
  std::vector<int> roots;
  for (int node = 0; node < std::ssize(parents); ++node) {
    if (parents[node] == 0) roots.push_back(node);
  }
  for (std::vector<int> pending = roots; !pending.empty();) {
    const tinygltf::Node& node = model.nodes[pending.back()];
    pending.pop_back();
    std::ranges::copy_if(node.children, std::back_inserter(pending), [&](int child) { return --parents[child] == 0; });
  }
  if (const auto left = std::ranges::find_if(parents, [](int count) { return count > 0; }); left != parents.end()) {
    throw InputError(
        fmt::format("its nodes form a cycle: node {}, or one above it, is its own ancestor", left - parents.begin()));
  }
  return roots;
}

// The default scene's nodes; in a file with no scene, every node that has no parent.
std::vector<int> root_nodes(const tinygltf::Model& model) {
  const std::vector<int> parentless = parentless_nodes(model);
  return model.scenes.empty() ? parentless : gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
}

}  // namespace

Transform local_transform(const tinygltf::Node& node) {
  const auto numbers = [&](const std::vector<double>& values, std::size_t count, const char* property) {
    if (!values.empty() && values.size() != count) {
      throw InputError(fmt::format("the {} of node '{}' must have {} numbers", property, node.name, count));
    }
    return values.empty() ? nullptr : values.data();
  };
  if (const double* matrix = numbers(node.matrix, 16, "matrix")) return Transform(Eigen::Matrix4d(matrix));
  return compose(numbers(node.translation, 3, "translation"), numbers(node.rotation, 4, "rotation"),
                 numbers(node.scale, 3, "scale"));
}

std::vector<PlacedNode> placed_nodes(const tinygltf::Model& model) {
  struct Pending {
    int node;
    int parent;
    int depth;
  };
  std::vector<Pending> stack;
  const auto push_in_order = [&](const std::vector<int>& nodes, int parent, int depth) {
    std::for_each(nodes.rbegin(), nodes.rend(), [&](int node) { stack.push_back({node, parent, depth}); });
  };
  push_in_order(root_nodes(model), -1, 1);
  std::vector<PlacedNode> placed;
  std::vector<bool> seen(model.nodes.size());
  while (!stack.empty()) {
    const Pending next = stack.back();
    stack.pop_back();
    const tinygltf::Node& node = gltf_item(model.nodes, next.node, "node");
    if (seen[next.node]) throw InputError(fmt::format("node {} has two parents", next.node));
    seen[next.node] = true;
    require_within(nesting_limit, next.depth);
    const Transform above = next.parent < 0 ? Transform::Identity() : placed[next.parent].transform;
    push_in_order(node.children, static_cast<int>(placed.size()), next.depth + 1);
    placed.push_back({next.node, next.parent, above * local_transform(node)});
  }
  return placed;
}

std::vector<PlacedNode> with_unplaced_nodes(const tinygltf::Model& model, std::vector<PlacedNode> in_scene) {
  std::vector<PlacedNode> placed = std::move(in_scene);
  std::vector<bool> seen(model.nodes.size());
  for (const PlacedNode& one : placed) seen[one.node] = true;
  const auto place = [&](int node, int parent, const Transform& above) {
    if (!seen[node]) placed.push_back({node, parent, above * local_transform(model.nodes[node])});
    seen[node] = true;
  };
  std::size_t next = placed.size();
  for (const int root : parentless_nodes(model)) place(root, -1, Transform::Identity());
  for (; next < placed.size(); ++next) {
    const PlacedNode above = placed[next];
    for (const int child : model.nodes[above.node].children) place(child, static_cast<int>(next), above.transform);
  }
  return placed;
}

std::vector<Transform> instances_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  const auto read = [&](const std::string& name, int width) {
    const std::optional<int> accessor = index_in(instance_attributes(node), name);
    return accessor ? read_accessor(model, *accessor, width) : std::vector<double>{};
  };
  const std::vector<double> translations = read("TRANSLATION", 3);
  const std::vector<double> rotations = read("ROTATION", 4);
  const std::vector<double> scales = read("SCALE", 3);
  const std::size_t count =
      std::max({translations.size() / 3, rotations.size() / 4, scales.size() / 3, std::size_t{1}});
  std::vector<Transform> instances;
  for (std::size_t i = 0; i < count; ++i) {
    const auto at = [&](const std::vector<double>& values, std::size_t width) {
      if (!values.empty() && values.size() != count * width) {
        throw InputError(fmt::format("the instance attributes of node '{}' differ in length", node.name));
      }
      return values.empty() ? nullptr : &values[i * width];
    };
    instances.push_back(compose(at(translations, 3), at(rotations, 4), at(scales, 3)));
  }
  return instances;
}

SceneCost cost_of(const tinygltf::Model& model, const std::vector<PlacedNode>& nodes) {
  SceneCost cost;
  for (const PlacedNode& placed : nodes) {
    const tinygltf::Node& node = model.nodes[placed.node];
    if (node.mesh < 0) {
      cost.add({.instances = 1});
    } else {
      cost.add(cost_of(model, gltf_item(model.meshes, node.mesh, "mesh")), copies_in(model, node));
    }
  }
  return cost;
}

}  // namespace levelproof
