#include "level/naming/node_tree.h"

#include <fmt/core.h>

#include "level/mesh/topology.h"

namespace levelproof {

std::vector<std::string> unique_names(const std::vector<SceneNode>& nodes) {
  std::map<std::string, int> uses;
  for (const SceneNode& node : nodes) ++uses[node.name];
  std::map<std::string, int> given;
  std::vector<std::string> names;
  for (const SceneNode& node : nodes) {
    std::string name = node.name.empty() ? fmt::format("node {}", names.size()) : node.name;
    if (!node.name.empty() && uses[node.name] > 1) {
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
    for (const ScenePart& part : nodes[i].parts) {
      if (nodes[i].physics != NodePhysics::Trigger) bounds[i].add(bounds_of(part.shape));
    }
    if (nodes[i].parent >= 0) bounds[nodes[i].parent].add(bounds[i]);
  }
  return bounds;
}

Shape shape_of(const SceneNode& node) {
  Shape shape;
  for (const ScenePart& part : node.parts) append(shape, part.shape);
  return shape;
}

}  // namespace levelproof
