#include "level/naming/node_tree.h"

#include <fmt/core.h>

#include "level/mesh/topology.h"
#include "level/naming/naming.h"

namespace levelproof {

std::vector<std::string> unique_names(const std::vector<SceneNode>& nodes) {
  std::map<std::string, int> uses;
  for (const SceneNode& node : nodes) ++uses[node.name];
  std::map<std::string, int> given;
  std::vector<std::string> names;
  for (const SceneNode& node : nodes) {
    std::string name = node.name.empty() ? fmt::format("node {}", names.size()) : node.name;
    if (!node.name.empty() && (uses[node.name] > 1 || is_generic_name(node.name))) {
      for (int above = node.parent; above >= 0; above = nodes[above].parent) {
        if (!nodes[above].name.empty()) name.insert(0, nodes[above].name + "/");
      }
    }
    const int copy = ++given[name];
    names.push_back(copy > 1 ? fmt::format("{}#{}", name, copy) : name);
  }
  return names;
}

std::vector<Box> subtree_bounds(const std::vector<SceneNode>& nodes) {
  std::vector<Box> bounds(nodes.size());
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (nodes[i].physics != NodePhysics::Trigger) bounds[i].add(own_bounds_of(nodes[i]));
    if (nodes[i].parent >= 0) bounds[nodes[i].parent].add(bounds[i]);
  }
  return bounds;
}

NodeTree::NodeTree(const std::vector<SceneNode>& scene_nodes)
    : nodes(scene_nodes), names(unique_names(nodes)), bounds(subtree_bounds(nodes)), children(nodes.size()) {
  for (int node = 0; node < std::ssize(nodes); ++node) {
    if (nodes[node].parent >= 0) children[nodes[node].parent].push_back(node);
  }
}

std::vector<int> NodeTree::subtree(int node, const std::function<bool(int)>& is_left_out) const {
  std::vector<int> found{node};
  for (std::size_t i = 0; i < found.size(); ++i)
    std::ranges::remove_copy_if(children[found[i]], std::back_inserter(found), is_left_out);
  return found;
}

bool is_placed(const NodeTree& tree, int node) {
  const std::optional<Vec3>& origin = tree.nodes[node].origin;
  const int parent = tree.nodes[node].parent;
  return origin && *origin != Vec3{} && (parent < 0 || origin != tree.nodes[parent].origin);
}

Vec3 place_of(const SceneNode& node, const Box& bounds) {
  return bounds.empty() ? node.origin.value_or(Vec3{}) : bounds.centre();
}

Box own_bounds_of(const SceneNode& node) {
  Box bounds;
  for (const ScenePart& part : node.parts) bounds.add(bounds_of(part.shape));
  return bounds;
}

void require_valid(const SceneNode& node, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (node.extras.invalid_values.contains(key))
      throw InputError(fmt::format("the extras of '{}': {}", node.name, node.extras.invalid_values.at(key)));
  }
}

Shape shape_of(const SceneNode& node) {
  Shape shape;
  for (const ScenePart& part : node.parts) append(shape, part.shape);
  return shape;
}

}  // namespace levelproof
