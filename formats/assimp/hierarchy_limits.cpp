#include "formats/assimp/hierarchy_limits.h"

#include <algorithm>

#include "core/input_limits.h"
#include "level/input_error.h"

namespace levelproof {

// From the leaves upwards: a node is measured once all its children are.
void require_expandable_hierarchy(const std::vector<std::vector<int>>& children) {
  struct Subtree {
    std::vector<int> parents{};
    std::size_t unmeasured_children = 0;
    double nodes = 1;
    double depth = 1;
  };
  std::vector<Subtree> trees(children.size());
  std::vector<int> measured;
  for (int node = 0; node < std::ssize(children); ++node) {
    for (const int child : children[node]) trees[child].parents.push_back(node);
    trees[node].unmeasured_children = children[node].size();
    if (children[node].empty()) measured.push_back(node);
  }
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const Subtree& tree = trees[measured[i]];
    require_within(instance_limit, tree.nodes);
    require_within(nesting_limit, tree.depth);
    for (const int index : tree.parents) {
      Subtree& parent = trees[index];
      parent.nodes += tree.nodes;
      parent.depth = std::max(parent.depth, tree.depth + 1);
      if (--parent.unmeasured_children == 0) measured.push_back(index);
    }
  }
  if (measured.size() < children.size()) throw InputError("its nodes form a cycle: one is its own ancestor");
}

}  // namespace levelproof
